// SPDX-License-Identifier: Apache-2.0
// Arithmetic modulo 2^255 - 19, with a multiplier that takes one byte of b in each cycle.
//
// a_i and b_i must hold from start_i until done_o, which comes 33 cycles later for a product and 1 cycle later
// otherwise. result_o then holds until the next start.
module x25519_field
  import x25519_defs::*;
(
    input  logic       clk_i,
    input  logic       rst_ni,
    input  logic       start_i,
    input  operation_e operation_i,
    input  element_t   a_i,
    input  element_t   b_i,
    output logic       done_o,
    output element_t   result_o
);
  logic [264:0] total_q;
  logic         multiplying_q;
  logic [  4:0] place_q;  // Of the byte of b that is fetched next; the highest is first.
  logic [  7:0] digit_q;
  logic         last_digit;

  // 2^255 is 19 modulo P, so the bits above it fold back into the lowest.
  logic [ 14:0] overflow;
  assign overflow = 15'(total_q[264:255]) * 15'd19;
  assign result_o = 256'(total_q[254:0]) + 256'(overflow);

  // This is a_i >= P, without a carry chain: the bits of P from 5 to 254 are all ones.
  logic too_large;
  assign too_large = a_i[255] || (&a_i[254:5] && a_i[4:0] >= P[4:0]);

  logic [256:0] addend;
  always_comb begin
    unique case (operation_i)
      Subtract: addend = {P, 1'b0} - 257'(b_i);
      Reduce:   addend = too_large ? -257'(P) : '0;
      default:  addend = 257'(b_i);
    endcase
  end

  // Horner's rule: the total so far moves up by a byte, and gains a times the next byte.
  always_ff @(posedge clk_i) begin
    if (multiplying_q) total_q <= 265'({result_o, 8'b0}) + 265'(a_i) * 265'(digit_q);
    else if (start_i) total_q <= operation_i == Multiply ? '0 : {8'b0, 257'(a_i) + addend};
    digit_q <= b_i[8*place_q+:8];
  end

  assign last_digit = multiplying_q && place_q == 5'd31;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      multiplying_q <= 1'b0;
      place_q       <= 5'd31;
      done_o        <= 1'b0;
    end else begin
      done_o <= last_digit || (start_i && operation_i != Multiply);
      if (last_digit) begin
        multiplying_q <= 1'b0;
      end else if (multiplying_q || (start_i && operation_i == Multiply)) begin
        multiplying_q <= 1'b1;
        place_q       <= place_q - 5'd1;
      end
    end
  end
endmodule
