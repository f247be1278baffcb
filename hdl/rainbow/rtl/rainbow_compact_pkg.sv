// What the compact signer's sequencer tells its datapath in each cycle.
package rainbow_compact_pkg;

  typedef enum logic [2:0] {
    OpNone,
    OpLoad,       // variable a = the request's byte for it
    OpTerm,       // sum += variable a x variable b x the next column of the key
    OpPivot,      // choose the pivot row of `column`, and invert the pivot
    OpEliminate,  // clear the pivot column's other rows, as they bear on `column`
    OpExtract     // variable a = the right-hand side of the row that was pivot b
  } op_e;

  typedef struct packed {
    op_e  op;
    logic first;         // this term starts a sum
    logic to_matrix;     // the sum is then complete, and becomes `column`
    logic to_signature;  // the sum is then complete, and is the next part of the signature
  } control_t;

  // The cycles that a command needs to itself: a pivot before the first elimination, and any write
  // before a command that reads what it wrote.
  localparam int PivotCycles = 4;
  localparam int DrainCycles = 5;

  // The columns of the key that a layer reads: o sums for the matrix, and one for the right-hand side.
  function automatic int layer_columns(int known, int oil, int digest);
    return oil * (known + 1) + digest + (known + 1) * (known + 2) / 2;
  endfunction

endpackage
