"""The order in which ``monomial_rings`` shows the pairs of variables."""


def ring_steps(variables: int, per_step: int) -> list[list[tuple[int, int]]]:
    """The pairs of each step, every step full. The index ``variables`` stands for the constant 1."""
    steps = -(-variables * ((variables + 1) // 2 + 1) // per_step)
    return [
        [(k % variables, k % (variables + 1)) for k in range(step * per_step, (step + 1) * per_step)]
        for step in range(steps)
    ]
