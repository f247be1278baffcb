"""Lowers a mapped netlist to a program for the interpreter in hdl/lib/replay, which checks it against the RTL."""
