// The numbers that `rsa_fast` keeps, each in a slot of its memory.
package rsa_pkg;

  typedef logic [17:0] limb_t;
  typedef logic [4:0] slot_t;

  // Slots 0 to 15 hold those powers of the base. The key fills the next three, and then the modulus.
  localparam slot_t SlotRCubed = 5'd16;
  localparam slot_t SlotRSquared = 5'd17;
  localparam slot_t SlotUnit = 5'd18;
  localparam slot_t SlotModulus = 5'd19;
  localparam slot_t SlotBase = 5'd20;
  localparam slot_t SlotPower = 5'd21;

endpackage
