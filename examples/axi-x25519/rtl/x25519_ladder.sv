// SPDX-License-Identifier: Apache-2.0
// The function X25519 of RFC 7748, as a short program for one field unit. Every input takes the same time.
//
// The inputs must hold while busy_o is high. result_o is valid from done_o until the next start.
module x25519_ladder
  import x25519_defs::*;
(
    input  logic         clk_i,
    input  logic         rst_ni,
    input  logic         start_i,
    input  logic [255:0] scalar_i,
    input  logic [255:0] u_i,
    output logic         busy_o,
    output logic         done_o,
    output logic [255:0] result_o
);
  // The first eight are registers. X2 and X3 differ only in their lowest bit, and so do Z2 and Z3.
  typedef enum logic [3:0] {X2, X3, Z2, Z3, T0, T1, T2, T3, Zero, One, A24, U} operand_e;

  typedef struct packed {
    operation_e operation;
    operand_e   target;
    operand_e   a;
    operand_e   b;
  } instruction_t;

  typedef enum logic [2:0] {Idle, Decode, Fetch, Start, Compute} state_e;

  localparam logic [4:0] LadderFirst = 5'd4, LadderLast = 5'd21;
  localparam logic [4:0] InvertFirst = 5'd23, InvertLast = 5'd24;
  localparam logic [4:0] Last = 5'd26;
  localparam logic [7:0] TopBit = 8'd254;
  localparam element_t InverseExponent = P - 256'd2;

  state_e       state_q;
  logic [4:0]   line_q;
  logic [7:0]   bit_q;  // Each of the two loops counts it down from TopBit.
  instruction_t instruction, instruction_q;

  always_comb begin
    unique case (line_q)
      5'd0:    instruction = {Add, X2, One, Zero};
      5'd1:    instruction = {Add, Z2, Zero, Zero};
      5'd2:    instruction = {Add, X3, U, Zero};
      5'd3:    instruction = {Add, Z3, One, Zero};
      // One step of the ladder, with the RFC's names.
      5'd4:    instruction = {Add, T0, X2, Z2};  // A
      5'd5:    instruction = {Subtract, T1, X2, Z2};  // B
      5'd6:    instruction = {Add, T2, X3, Z3};  // C
      5'd7:    instruction = {Subtract, T3, X3, Z3};  // D
      5'd8:    instruction = {Multiply, T3, T3, T0};  // DA
      5'd9:    instruction = {Multiply, T2, T2, T1};  // CB
      5'd10:   instruction = {Multiply, T0, T0, T0};  // AA
      5'd11:   instruction = {Multiply, T1, T1, T1};  // BB
      5'd12:   instruction = {Add, X3, T3, T2};
      5'd13:   instruction = {Multiply, X3, X3, X3};
      5'd14:   instruction = {Subtract, Z3, T3, T2};
      5'd15:   instruction = {Multiply, Z3, Z3, Z3};
      5'd16:   instruction = {Multiply, Z3, Z3, U};
      5'd17:   instruction = {Multiply, X2, T0, T1};
      5'd18:   instruction = {Subtract, T1, T0, T1};  // E
      5'd19:   instruction = {Multiply, T2, T1, A24};
      5'd20:   instruction = {Add, T2, T2, T0};
      5'd21:   instruction = {Multiply, Z2, T1, T2};
      // The inverse of Z2 is its power P - 2.
      5'd22:   instruction = {Add, T0, One, Zero};
      5'd23:   instruction = {Multiply, T0, T0, T0};
      5'd24:   instruction = {Multiply, T0, T0, InverseExponent[bit_q] ? Z2 : One};
      5'd25:   instruction = {Multiply, X2, X2, T0};
      default: instruction = {Reduce, X2, X2, Zero};
    endcase
  end

  // The RFC swaps the two points where the scalar has a one. Here they swap their names, which takes no time.
  logic [255:0] clamped;
  logic in_ladder, swapped_q;
  assign clamped   = scalar_i & ~256'd7 | 256'd1 << TopBit;
  assign in_ladder = line_q >= LadderFirst && line_q <= LadderLast;

  element_t registers_q[8];
  element_t a_q, b_q;
  logic computed;

  function automatic logic [2:0] address_of(logic [2:0] register);
    return register ^ {2'b0, swapped_q && !register[2]};
  endfunction

  function automatic element_t value_of(operand_e operand);
    unique case (operand)
      Zero:    return 256'd0;
      One:     return 256'd1;
      A24:     return 256'd121665;
      U:       return u_i & ~(256'd1 << 255);
      default: return registers_q[address_of(operand[2:0])];
    endcase
  endfunction

  always_ff @(posedge clk_i) begin
    if (state_q == Decode) begin
      instruction_q <= instruction;
      swapped_q     <= in_ladder && clamped[bit_q];
    end
    if (state_q == Fetch) begin
      a_q <= value_of(instruction_q.a);
      b_q <= value_of(instruction_q.b);
    end
    if (computed && instruction_q.target < Zero) registers_q[address_of(instruction_q.target[2:0])] <= result_o;
  end

  x25519_field field (
      .clk_i,
      .rst_ni,
      .start_i    (state_q == Start),
      .operation_i(instruction_q.operation),
      .a_i        (a_q),
      .b_i        (b_q),
      .done_o     (computed),
      .result_o
  );

  logic ends_a_loop;
  assign ends_a_loop = line_q == LadderLast || line_q == InvertLast;
  assign busy_o      = state_q != Idle;
  assign done_o      = computed && line_q == Last;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      state_q <= Idle;
    end else begin
      unique case (state_q)
        Idle:    if (start_i) state_q <= Decode;
        Decode:  state_q <= Fetch;
        Fetch:   state_q <= Start;
        Start:   state_q <= Compute;
        default: if (computed) state_q <= done_o ? Idle : Decode;
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    if (state_q == Idle) begin
      line_q <= '0;
      bit_q  <= TopBit;
    end else if (computed) begin
      if (ends_a_loop && bit_q != 0) begin
        line_q <= in_ladder ? LadderFirst : InvertFirst;
        bit_q  <= bit_q - 8'd1;
      end else begin
        line_q <= line_q + 5'd1;
        if (ends_a_loop) bit_q <= TopBit;
      end
    end
  end
endmodule
