// The words that `coprocessor` obeys. `pkbench_hdl.coprocessor` assembles them; docs/coprocessor.md describes them.
package coprocessor_pkg;

  localparam int SequenceWords = 1024;

  typedef logic [6:0] slot_t;

  // Register A. Without `is_sequence`, the top bit of `entry` makes it a seek_t.
  typedef struct packed {
    logic       is_sequence;
    logic [9:0] entry;
    slot_t      d;
    slot_t      a;
    slot_t      b;
  } command_t;

  typedef enum logic [1:0] {
    Data,
    Microcode,
    Sequences
  } memory_e;

  typedef struct packed {
    logic [1:0]  kind;
    memory_e     memory;
    logic [27:0] address;  // of Data; the others are written from their start
  } seek_t;

  // A step of a sequence. An operand is a slot, or 1, a base_e and an offset from that operand of the command.
  typedef struct packed {
    logic            last;
    logic [6:0]      entry;
    logic [2:0][7:0] operands;  // d, a, b
  } step_t;

  // A field operation: the routine at address 16 x `entry`, and its operands.
  typedef struct packed {
    logic [6:0]  entry;
    slot_t [2:0] slots;
  } call_t;

  typedef enum logic [1:0] {
    BaseB,
    BaseA,
    BaseD,
    BaseZero
  } base_e;

  // What a microcode word holds beside an instruction for each core.
  typedef struct packed {
    logic       last;
    logic [1:0] activity;  // 0 a product, 1 a sum, 2 a difference
    base_e      base;
    logic [6:0] offset;
  } shared_t;

  typedef enum logic [2:0] {
    Nop,
    Ld,
    St,
    Mac,
    Add,
    Sub,
    Sel
  } opcode_e;

endpackage
