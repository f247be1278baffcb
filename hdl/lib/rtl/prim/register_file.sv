// A `ram` with several read ports: one copy for each.
//
// Latency: 1 cycle from `read_addr_i` to `read_data_o`. A read of the address being written gives an undefined word.
// Back-pressure: none; it can write, and read on every port, in every cycle.
module register_file #(
    parameter  int Width    = 32,
    parameter  int Depth    = 32,                          // in words
    parameter  int Ports    = 2,                           // for reading; there is one for writing
    localparam int AddrBits = math_pkg::index_bits(Depth)
) (
    input  logic                           clk_i,
    input  logic                           write_i,
    input  logic [AddrBits-1:0]            write_addr_i,
    input  logic [   Width-1:0]            write_data_i,
    input  logic [Ports-1:0][AddrBits-1:0] read_addr_i,
    output logic [Ports-1:0][   Width-1:0] read_data_o
);

  for (genvar port = 0; port < Ports; port++) begin : gen_copies
    ram #(
        .Width(Width),
        .Depth(Depth)
    ) u_ram (
        .*,
        .read_addr_i(read_addr_i[port]),
        .read_data_o(read_data_o[port])
    );
  end

`ifndef SYNTHESIS
  if (Ports < 1) begin : gen_bad_ports
    $error("Ports must be at least 1, not %0d.", Ports);
  end
`endif

endmodule
