class NotModelledError(Exception):
    """The netlist cannot be replayed faithfully. That says nothing of whether it is right."""
