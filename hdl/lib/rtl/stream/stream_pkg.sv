// The words that frame a packet on a core's streams. See docs/interface.md.
package stream_pkg;

  typedef enum logic [31:0] {
    HeaderKey = 32'h80,
    HeaderFirmware = 32'h81
  } header_e;

  localparam logic [31:0] StatusRefused = 32'h1;  // ok is zero

  // The stream words that a field of `bits` bits takes.
  function automatic int words(int bits);
    return (bits + 31) / 32;
  endfunction

endpackage
