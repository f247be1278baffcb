// Three small machines, each behind another kind of port, so that one simulator serves many interfaces.
module sampler (
    input  logic        clk,
    input  logic        rst_n,
    input  logic [ 3:0] fault,
    // Adds the key, and refuses zero. The sum is there only in the one cycle of `done`, the sixth after `start`.
    input  logic [31:0] key,
    input  logic [95:0] operand,
    input  logic        start_n,
    output logic        done,
    output logic        error,
    output logic [95:0] sum,
    // Sixteen words, which are read inverted, two cycles after their address.
    input  logic        we,
    input  logic [ 3:0] address,
    input  logic [15:0] wdata,
    output logic [15:0] rdata,
    // Inverts each word, in a pipeline of one stage.
    input  logic        s_tvalid,
    output logic        s_tready,
    input  logic [15:0] s_tdata,
    input  logic        s_tlast,
    output logic        m_tvalid,
    input  logic        m_tready,
    output logic [15:0] m_tdata,
    output logic        m_tlast,
    // The same words again, for a host that cannot hold them back.
    output logic        tap_valid,
    output logic [15:0] tap_data
);

  typedef enum logic [3:0] {
    None,
    WrongForAllOnes,
    NeverDone,
    NoReset,
    SlowForOddKeys,
    IgnoresReady,
    NoLast,
    OtherInSynthesis
  } fault_e;

  logic [2:0] left_q;
  logic [95:0] sum_q;
  logic zero_q, broken_q, synthesized;
  logic [15:0] words_q[16], word_q;

`ifdef SYNTHESIS
  assign synthesized = fault == OtherInSynthesis;
`else
  assign synthesized = 1'b0;
`endif

  always_ff @(posedge clk) begin
    if (!rst_n) left_q <= 0;
    else if (!start_n) left_q <= fault == SlowForOddKeys && key[0] ? 3'd7 : 3'd6;
    else if (left_q != 0) left_q <= left_q - 1;
    if (!start_n) begin
      sum_q  <= operand + 96'(key) + 96'(broken_q || synthesized || fault == WrongForAllOnes && &operand);
      zero_q <= operand == 0;
    end
    if (!rst_n && fault != NoReset) broken_q <= 1'b0;
  end

  assign done  = left_q == 1 && !zero_q && fault != NeverDone;
  assign error = left_q == 3 && zero_q;
  assign sum   = done ? sum_q : '1;

  always_ff @(posedge clk) begin
    if (we) words_q[address] <= wdata;
    word_q <= words_q[address];
    rdata  <= ~word_q;
  end

  assign s_tready = !m_tvalid || m_tready || fault == IgnoresReady;

  always_ff @(posedge clk) begin
    if (s_tready) begin
      m_tvalid <= s_tvalid;
      m_tdata  <= ~s_tdata;
      m_tlast  <= s_tlast && fault != NoLast;
    end
    if (!rst_n) m_tvalid <= 1'b0;
  end

  assign tap_valid = m_tvalid && m_tready;
  assign tap_data  = m_tdata;

endmodule
