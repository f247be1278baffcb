/* The image starts at address 0, where the CPU does. The size is MemoryWords in hdl/lib/rtl/cpu/cpu_system.sv. */
MEMORY { ram (rwx) : ORIGIN = 0, LENGTH = 32K }
ENTRY(start)

SECTIONS {
  .text : { KEEP(*(.text.start)) *(.text .text.*) } > ram
  .data : { *(.rodata .rodata.* .srodata .srodata.* .data .data.* .sdata .sdata.*) . = ALIGN(4); } > ram
  .bss (NOLOAD) : { bss_start = .; *(.sbss .sbss.* .bss .bss.*) . = ALIGN(4); bss_end = .; } > ram
  .stack (NOLOAD) : { . += 4K; } > ram
  /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}

stack_top = ORIGIN(ram) + LENGTH(ram);
