// A memory with one write port and one read port, in the form that maps to block or LUT RAM.
// A read of the address being written gives an undefined word.
//
// Latency: 1 cycle from `read_addr_i` to `read_data_o`. A word can be read from the cycle after its write.
// Back-pressure: none; it can write and read in every cycle.
module ram #(
    parameter  int Width    = 32,
    parameter  int Depth    = 512,                         // in words; need not be a power of two
    localparam int AddrBits = math_pkg::index_bits(Depth)
) (
    input  logic                clk_i,
    input  logic                write_i,
    input  logic [AddrBits-1:0] write_addr_i,
    input  logic [   Width-1:0] write_data_i,
    input  logic [AddrBits-1:0] read_addr_i,   // read in every cycle: there is no enable
    output logic [   Width-1:0] read_data_o
);

  logic [Width-1:0] cells[math_pkg::max(2, Depth)];

  always_ff @(posedge clk_i) begin
    if (write_i) cells[write_addr_i] <= write_data_i;
    read_data_o <= cells[read_addr_i];
    // Saying so spares the bypass logic, and makes a core that relies on a collision fail in simulation.
    if (write_i && write_addr_i == read_addr_i) read_data_o <= 'x;
  end

`ifndef SYNTHESIS
  if (Width < 1) begin : gen_bad_width
    $error("Width must be at least 1, not %0d.", Width);
  end
  if (Depth < 1) begin : gen_bad_depth
    $error("Depth must be at least 1, not %0d.", Depth);
  end
`endif

endmodule
