"""The ``pkbench`` command, and the client through which it reaches a server."""
