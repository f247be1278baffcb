"""``pkbench check``: finds the faults of a scheme's folder, each with a file and a line."""
