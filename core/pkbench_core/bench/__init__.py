"""The Python side of the test bench: what is sent to a core, and how its replies are judged."""
