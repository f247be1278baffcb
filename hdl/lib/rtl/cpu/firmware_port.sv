// Stands between the streams and a CPU, and lets one packet through at a time. A firmware packet stops the CPU:
// its first word gives the length of a memory image, and once that is stored, the CPU starts and reads the rest.
// The port itself refuses an image that is too large or cut short, and any other packet before the firmware.
//
// Latency: a header waits 1 cycle while the port looks at it; the words behind it reach the CPU in the same cycle.
// A word of the reply takes 1.
// Back-pressure: `word_ready_i` stalls the input, and so does a reply that has not ended. `reply_ready_o` is low
// while a word waits for `out_ready_i`, so at most every other cycle moves one.
module firmware_port #(
    parameter  int MemoryWords = 4096,                // the longest image, in words
    localparam int AddrBits    = $clog2(MemoryWords)
) (
    input  logic                clk_i,
    input  logic                rst_i,
    // The streams of packets: see docs/interface.md.
    input  logic                in_valid_i,
    output logic                in_ready_o,
    input  logic [        31:0] in_data_i,
    input  logic                in_last_i,
    output logic                out_valid_o,
    input  logic                out_ready_i,
    output logic [        31:0] out_data_o,
    output logic                out_last_o,
    output logic                running_o,      // a level: an image is stored, and the CPU may run
    output logic                image_write_o,  // store `in_data_i` at `image_addr_o`
    output logic [AddrBits-1:0] image_addr_o,   // in words
    output logic                word_valid_o,   // a word for the CPU is on `in_data_i`
    input  logic                word_ready_i,
    input  logic                reply_valid_i,
    output logic                reply_ready_o,
    input  logic [        31:0] reply_i,
    input  logic                reply_last_i    // this word is the status; only after the packet's last word is taken
);

  typedef enum logic [2:0] {
    Peek,
    Header,
    Length,
    Image,
    Pass,
    Answer,  // waits for the end of the reply
    Discard
  } state_e;

  state_e state_q;
  logic [AddrBits-1:0] last_addr_q;
  logic ends;

  assign in_ready_o = state_q inside {Header, Length, Image, Discard} || state_q == Pass && word_ready_i;
  assign ends = in_valid_i && in_ready_o && in_last_i;
  assign word_valid_o = state_q == Pass && in_valid_i;
  assign image_write_o = state_q == Image && in_valid_i;
  assign reply_ready_o = !out_valid_o;

  always_ff @(posedge clk_i) begin
    if (out_valid_o) out_valid_o <= !out_ready_i;
    else if (running_o) {out_valid_o, out_last_o, out_data_o} <= {reply_valid_i, reply_last_i, reply_i};
    else {out_valid_o, out_last_o, out_data_o} <= {ends, 1'b1, stream_pkg::StatusRefused};

    if (state_q == Answer) begin
      if (out_valid_o && out_ready_i && out_last_o) state_q <= Peek;
    end else if (ends) begin
      state_q <= Answer;
    end else if (in_valid_i) begin
      unique case (state_q)
        Peek:
        if (in_data_i == stream_pkg::HeaderFirmware) {state_q, running_o} <= {Header, 1'b0};
        else state_q <= running_o ? Pass : Discard;
        Header: state_q <= Length;
        Length: begin
          image_addr_o <= '0;
          last_addr_q <= AddrBits'(in_data_i - 1);
          state_q <= in_data_i inside {[1 : MemoryWords]} ? Image : Discard;
        end
        Image: begin
          image_addr_o <= image_addr_o + 1'b1;
          if (image_addr_o == last_addr_q) {state_q, running_o} <= {Pass, 1'b1};
        end
        default: ;
      endcase
    end

    if (rst_i) {state_q, running_o, out_valid_o} <= {Peek, 2'b00};
  end

`ifndef SYNTHESIS
  if (MemoryWords < 2) begin : gen_bad_memory_words
    $error("MemoryWords must be at least 2, not %0d.", MemoryWords);
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i && state_q == Header && in_valid_i) begin
      assert (in_data_i == stream_pkg::HeaderFirmware)
      else $error("A header changed before it was taken. Hold in_data_i until in_ready_o.");
    end
    if (!rst_i && out_valid_o && out_ready_i && out_last_o) begin
      assert (state_q == Answer)
      else $error("A reply ended before its packet did. Read the whole packet, and then send one status.");
    end
  end
`endif

endmodule
