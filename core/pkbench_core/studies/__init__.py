"""Many jobs together: sweeps, tables, trends and the shipped results."""
