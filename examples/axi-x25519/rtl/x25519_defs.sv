// SPDX-License-Identifier: Apache-2.0
// What the ladder and its field unit share.
package x25519_defs;
  // A number modulo P. It need not be reduced, but is always less than 2 P.
  typedef logic [255:0] element_t;

  localparam element_t P = (256'd1 << 255) - 256'd19;

  typedef enum logic [1:0] {
    Add,
    Subtract,
    Multiply,
    Reduce     // Gives the a that is less than P, and ignores b.
  } operation_e;
endpackage
