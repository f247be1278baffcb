"""Microcode for ``coprocessor``, the platform of Fan, Batina, Sakiyama and Verbauwhede. See docs/coprocessor.md."""
