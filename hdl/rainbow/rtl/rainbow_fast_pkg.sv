// The commands in a line of the fast signer's program. Each acts in the cycle of its own line, so the
// schedule spreads one update over several lines. Counted back from the update's cycle:
//
//   cycles before   a step that builds                 a step that solves
//         4                                            `choose`: the pivot row is found
//         3                                            the pivot row is read
//         2         the variables are fetched          `pivot`: the pivot is inverted
//         1         they are multiplied                the pivot row is divided by the pivot
package rainbow_fast_pkg;

  typedef struct packed {
    logic emit;    // the total of the columns three cycles ago is the next part of the signature
    logic keep2;   // the system is solved: copy layer 2's oil variables
    logic keep1;
    logic fold;    // in the next cycle that total is emitted, or else joins the right-hand side
    logic fresh;   // with `update`: start from zero
    logic update;
    logic pivot;
    logic choose;
  } command_t;

endpackage
