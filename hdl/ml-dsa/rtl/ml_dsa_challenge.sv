// FIPS 204's SampleInBall: makes the challenge c of the sponge's words, and gives it as 16 words, with 1 - c in 2 bits
// a coefficient.
//
// Latency: 4 cycles for each coefficient that is not zero, 2 for each byte that is rejected, and about 50 more.
// Back-pressure: on both streams. It makes one challenge after each reset.
module ml_dsa_challenge #(
    parameter int Tau = 49
) (
    input  logic        clk_i,
    input  logic        rst_i,
    // The sponge's words.
    input  logic        valid_i,
    output logic        ready_o,
    input  logic [31:0] word_i,
    // The challenge's.
    output logic        valid_o,
    input  logic        ready_i,
    output logic [31:0] word_o
);

  typedef enum logic [2:0] {
    Clear,
    Draw,   // takes j
    Look,   // reads c[j], once the sign before is written
    Move,   // c[i] becomes c[j], and then c[j] a sign: each is written in the cycle after
    Settle,
    Fetch,
    Offer
  } phase_e;

  phase_e phase_q;
  logic [63:0] signs_q;  // the next is lowest
  logic [1:0] sign_words_q;  // a flag for each of the first two words, which are the signs, once it has come
  logic [7:0] i_q, j_q;  // as in the standard; `j_q` also counts words in its high half
  logic [7:0] drawn;  // the sponge's next byte
  logic drawn_valid, unused_ready;
  logic fits_q;  // j is at most i
  logic moved_q, signing_q;  // 1 and 2 cycles after `Move`

  // c, in 16 rows of 16 coefficients.
  logic [15:0] write_q;  // by column
  logic [3:0] write_addr_q;
  logic [1:0] write_data_q;
  logic [15:0][1:0] row;  // that of c[j]

  // Straight from a register, since it goes on to the sponge. A draw leaves the cycle that this costs.
  assign ready_o = !drawn_valid;
  assign valid_o = phase_q == Offer;
  assign word_o  = row;

  stream_resize #(
      .OutBits(8)
  ) u_bytes (
      .*,
      .valid_i(valid_i && ready_o && sign_words_q[1]),
      .ready_o(unused_ready),
      .data_i (word_i),
      .valid_o(drawn_valid),
      .ready_i(phase_q == Draw),
      .data_o (drawn)
  );

  always_ff @(posedge clk_i) begin
    write_q <= '0;
    write_addr_q <= j_q[7:4];
    moved_q <= phase_q == Move;
    signing_q <= moved_q;
    if (valid_i && !sign_words_q[1]) begin
      signs_q <= {word_i, signs_q[63:32]};
      sign_words_q <= {sign_words_q[0], 1'b1};
    end
    if (moved_q) begin
      write_q <= 16'b1 << j_q[3:0];
      write_data_q <= {signs_q[0], 1'b0};
      signs_q <= signs_q >> 1;
    end
    unique case (phase_q)
      Clear: begin
        write_q <= '1;
        write_data_q <= 2'd1;
        j_q[7:4] <= j_q[7:4] + 1'b1;
        if (&j_q[7:4]) phase_q <= Draw;
      end
      Draw: begin
        j_q <= drawn;
        fits_q <= drawn <= i_q;
        if (drawn_valid) phase_q <= Look;
      end
      Look: phase_q <= !fits_q ? Draw : signing_q ? Look : Move;
      Move: begin
        write_q <= 16'b1 << i_q[3:0];
        write_addr_q <= i_q[7:4];
        write_data_q <= row[j_q[3:0]];
        i_q <= i_q + 1'b1;
        phase_q <= &i_q ? Settle : Draw;
      end
      Settle: begin
        j_q <= '0;
        if (!moved_q) phase_q <= Fetch;
      end
      Fetch: phase_q <= Offer;
      default:
      if (ready_i) begin
        j_q[7:4] <= j_q[7:4] + 1'b1;
        phase_q  <= Fetch;
      end
    endcase
    if (rst_i) begin
      phase_q <= Clear;
      i_q <= 8'(256 - Tau);
      j_q <= '0;
      moved_q <= 1'b0;
      sign_words_q <= '0;
    end
  end

  for (genvar place = 0; place < 16; place++) begin : gen_places
    ram #(
        .Width(2),
        .Depth(16)
    ) u_rows (
        .clk_i,
        .write_i(write_q[place]),
        .write_addr_i(write_addr_q),
        .write_data_i(write_data_q),
        .read_addr_i(j_q[7:4]),
        .read_data_o(row[place])
    );
  end

endmodule
