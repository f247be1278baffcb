// The body of the ECP5's block RAM, for which Yosys has only the ports and parameters.
// It holds 2,048 bytes of 9 bits. A port narrower than a byte never sees the ninth bit. At 36 bits, port A only writes
// and port B only reads, and each borrows the other's data pins. The netlist check refuses the uses that this leaves out.

`define PKBENCH_LOW(p) p``13, p``12, p``11, p``10, p``9, p``8, p``7, p``6, p``5, p``4, p``3, p``2, p``1, p``0
`define PKBENCH_PINS(p) {p``17, p``16, p``15, p``14, `PKBENCH_LOW(p)}
`define PKBENCH_ROWS(p) \
    320'(p``F), 320'(p``E), 320'(p``D), 320'(p``C), 320'(p``B), 320'(p``A), 320'(p``9), 320'(p``8), \
    320'(p``7), 320'(p``6), 320'(p``5), 320'(p``4), 320'(p``3), 320'(p``2), 320'(p``1), 320'(p``0)

// Each pair of bytes takes 20 bits.
localparam logic [1023:0][19:0] Initial = {
  `PKBENCH_ROWS(INITVAL_3), `PKBENCH_ROWS(INITVAL_2), `PKBENCH_ROWS(INITVAL_1), `PKBENCH_ROWS(INITVAL_0)
};

logic [8:0] bytes[2048];
initial for (int i = 0; i < 2048; i++) bytes[i] = Initial[i/2][i%2*9+:9];

for (genvar side = 0; side < 2; side++) begin : g_port
  localparam int Width = side == 0 ? DATA_WIDTH_A : DATA_WIDTH_B;
  localparam int IgnoredBits = Width < 9 ? $clog2(Width) : $clog2(Width / 9) + 3;
  localparam WriteMode = side == 0 ? WRITEMODE_A : WRITEMODE_B;
  localparam bit Registered = (side == 0 ? REGMODE_A : REGMODE_B) == "OUTREG";

  wire clock = side == 0 ? CLKA ^ (CLKAMUX == "INV") : CLKB ^ (CLKBMUX == "INV");
  wire enable = side == 0 ? CEA : CEB;
  wire write = side == 0 ? WEA : WEB;
  wire reset = side == 0 ? RSTA : RSTB;
  wire clear = RESETMODE == "ASYNC" && reset;
  wire [13:0] pins = side == 0 ? {`PKBENCH_LOW(ADA)} : {`PKBENCH_LOW(ADB)};
  wire [13:0] address = pins >> IgnoredBits << IgnoredBits;
  wire [35:0] data = side == 0 ? {`PKBENCH_PINS(DIB), `PKBENCH_PINS(DIA)} : 36'(`PKBENCH_PINS(DIB));
  wire [3:0] written = !write ? '0 : Width > 9 ? pins[3:0] : '1;

  logic [35:0] word_d, word_q = '0, output_q = '0;
  wire [35:0] word = Registered ? output_q : word_q;

  always_comb begin
    word_d = '0;
    for (int i = 0; i < Width; i++) begin
      word_d[i] = WriteMode == "WRITETHROUGH" && written[i/9] ? data[i] : bytes[address[13:3]+i/9][address[2:0]+i%9];
    end
  end

  always @(posedge clock) begin
    for (int i = 0; i < Width; i++) begin
      if (enable && written[i/9]) bytes[address[13:3]+i/9][address[2:0]+i%9] <= data[i];
    end
    if (side == 0 ? OCEA : OCEB) output_q <= word_q;
  end

  always @(posedge clock or posedge clear) begin
    if (clear || reset) word_q <= '0;
    else if (enable && !(write && WriteMode == "NORMAL")) word_q <= word_d;
  end
end

assign `PKBENCH_PINS(DOA) = DATA_WIDTH_B == 36 ? g_port[1].word[17:0] : g_port[0].word[17:0];
assign `PKBENCH_PINS(DOB) = DATA_WIDTH_B == 36 ? g_port[1].word[35:18] : g_port[1].word[17:0];

`undef PKBENCH_LOW
`undef PKBENCH_PINS
`undef PKBENCH_ROWS
