"""What a design is measured on: FPGA families, their devices, and named choices of the tools' options."""
