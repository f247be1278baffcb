// Multiplies a signed number of `Limbs` limbs by one digit a cycle, lowest digit first, and sums the shifted
// products. No carry crosses the row: two cycles after digit i, `lanes_o[0]` ends in digit i of the product,
// and the sum of lanes_o[k] x 2^(17 k) is the product so far, less its i lower digits.
//
// Latency: 2 cycles from a digit to `lanes_o`.
// Back-pressure: none; it takes a digit in every cycle.
module multiplier_row #(
    parameter int Limbs    = 4,   // of 17 bits each
    parameter int LaneBits = 22,  // 17, and room for the carries that a lane gathers
    parameter int Bias     = 0    // after `Limbs` digits, every lane but the first holds this much more
) (
    input  logic                          clk_i,
    input  logic        [ Limbs*17-1:0]   x_i,      // holds still for all the digits
    input  logic signed [         17:0]   digit_i,  // 17 bits and a sign
    input  logic                          first_i,  // with the first digit
    output logic [Limbs:0][LaneBits-1:0]  lanes_o
);

  typedef logic [LaneBits-1:0] lane_t;

  logic first_q;
  logic [Limbs-1:0][34:0] products_q;
  lane_t [Limbs-1:0] above;
  lane_t [Limbs:0] carries;

  always_ff @(posedge clk_i) first_q <= first_i;
  assign above = first_q ? '0 : lanes_o[Limbs:1];
  assign carries[0] = first_q ? '0 : lane_t'($signed(lanes_o[0][LaneBits-1:17]));

  for (genvar k = 0; k < Limbs; k++) begin : gen_lanes
    logic signed [17:0] limb;

    assign limb = {k == Limbs - 1 && x_i[17*k+16], x_i[17*k+:17]};
    assign carries[k+1] = lane_t'($signed(products_q[k][34:17]));

    always_ff @(posedge clk_i) begin
      products_q[k] <= 35'(limb) * 35'(digit_i);
      lanes_o[k] <= lane_t'(products_q[k][16:0]) + carries[k] + above[k];
    end
  end

  always_ff @(posedge clk_i) lanes_o[Limbs] <= carries[Limbs] + lane_t'(Bias);

`ifndef SYNTHESIS
  if (Limbs < 1) begin : gen_bad_limbs
    $error("Limbs must be at least 1, not %0d.", Limbs);
  end
  if (LaneBits < 18) begin : gen_bad_lane_bits
    $error("LaneBits must be at least 18, not %0d.", LaneBits);
  end
`endif

endmodule
