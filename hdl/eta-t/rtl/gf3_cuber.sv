// Cubing is linear, and each trit of the cube is the sum of at most three trits of the operand.
// Latency: 0. Back-pressure: none.
module gf3_cuber
  import gf3_pkg::*;
(
    input  element_t a_i,
    output element_t cube_o
);

  typedef struct packed {
    logic [1:0] factor;
    logic [6:0] index;
  } term_t;

  typedef term_t [Degree-1:0][2:0] terms_t;

  function automatic terms_t find_terms();
    terms_t terms = '0;
    element_t power = 1;
    for (int i = 0; i < Degree; i++) begin
      for (int j = 0; j < Degree; j++) begin
        if (power.twos[j] || power.ones[j]) terms[j] = {terms[j][1:0], power.twos[j], power.ones[j], 7'(i)};
      end
      power = reduce(shift(power, 3));
    end
    return terms;
  endfunction

  localparam terms_t Terms = find_terms();

  element_t [2:0] parts;

  for (genvar j = 0; j < Degree; j++) begin : gen_trits
    for (genvar k = 0; k < 3; k++) begin : gen_terms
      localparam term_t Term = Terms[j][k];
      assign parts[k].ones[j] = Term.factor[0] && a_i.ones[Term.index] || Term.factor[1] && a_i.twos[Term.index];
      assign parts[k].twos[j] = Term.factor[0] && a_i.twos[Term.index] || Term.factor[1] && a_i.ones[Term.index];
    end
  end

  assign cube_o = add(add(parts[0], parts[1]), parts[2]);

endmodule
