"""Seeded random expressions of numeric_std, and what GHDL's simulator makes of them."""

import subprocess

from tests.support.vhdl import IEEE, entity

SHIFTS = ("shift_left", "shift_right", "rotate_left", "rotate_right")
RELATIONS = ("=", "/=", "<", "<=", ">", ">=")


def expression(random, kind, width, depth):
    """A `signed` or `unsigned` of this width, computed from x, and from the natural n, which is x's low six bits."""
    if depth == 0:
        low, bits = random.randrange(16), random.randrange(2, 17)
        return f"resize({kind}(x({low + bits - 1} downto {low})), {width})"

    def operand(bits=width):
        return expression(random, kind, bits, depth - 1)

    def number():
        size = random.choice((3, 20, 300, 70_000, 2**31 - 1))
        return f"({random.randint(-size if kind == 'signed' else 0, size)})" if random.random() < 0.8 else "n"

    other, divisor = random.choice((3, 8, 13, 33, 48)), f"({operand(8)} or to_{kind}(1, 8))"
    relation = random.choice(RELATIONS)
    sides = random.choice(((operand(other), operand()), (operand(other), number()), (number(), operand(other))))
    return random.choice(
        [
            f"({operand()} {random.choice(('+', '-', 'and', 'or', 'xor'))} {operand()})",
            f"({operand()} {random.choice('+-')} {number()})",
            f"({number()} {random.choice('+-')} {operand()})",
            f"resize({operand(other)}, {width})",
            f"resize({operand(other)} {random.choice('+-*')} {operand(8)}, {width})",
            f"resize({operand(other)} * {number()}, {width})",
            f"resize({operand(13)} {random.choice(('/', 'mod', 'rem'))} {divisor}, {width})",
            f"resize({operand(other)} {random.choice(('/', 'mod', 'rem'))} {random.choice((3, 16, 3329))}, {width})",
            f"{random.choice(SHIFTS)}({operand()}, {random.choice(('n', 3, 50))})",
            f"(not {operand()})",
            f"({random.choice(('-', 'abs '))}{operand()})" if kind == "signed" else f"to_unsigned(n, {width})",
            f"pick({sides[0]} {relation} {sides[1]}, {operand()}, {operand()})",
        ]
    )


def expressions(random, count, depth=2):
    """Each is a vector of 32 bits."""
    found = []
    for _ in range(count):
        kind, width = random.choice(("signed", "unsigned")), random.choice((8, 32, 48))
        whole = f"unsigned({expression(random, kind, width, depth)})"
        found.append(f"std_logic_vector(resize(shift_right({whole}, {max(0, width - 32)}), 32))")
    return found


def choosing(texts):
    """The entity `chosen`, whose y is the expression that x's top byte numbers."""
    picks = "".join(
        f"function pick(c : boolean; a, b : {kind}) return {kind} is\n"
        "begin if c then return a; else return b; end if; end;\n"
        for kind in ("signed", "unsigned")
    )
    arms = "".join(f"{text} when unsigned(x(31 downto 24)) = {n} else\n" for n, text in enumerate(texts))
    body = f"n <= to_integer(unsigned(x(5 downto 0)));\ny <= {arms} x;"
    return entity("chosen", body, declarations=f"{picks}signal n : natural range 0 to 63;")


def simulated(ghdl, folder, source, inputs):
    """Its y for each x."""
    steps = "".join(f'x <= x"{x:08x}"; wait for 1 ns; report to_hstring(y);\n' for x in inputs)
    bench = f"""{IEEE}entity bench is end;
      architecture a of bench is signal x, y : std_logic_vector(31 downto 0) := (others => '0'); begin
      u : entity work.chosen port map (y, '0', x); process begin {steps} wait; end process; end;"""
    (folder / "all.vhd").write_text(source + bench)
    commands = (["-a", "--std=08", "all.vhd"], ["--elab-run", "--std=08", "bench", "--ieee-asserts=disable"])
    *_, printed = (
        subprocess.run([ghdl, *each], cwd=folder, capture_output=True, text=True, check=True) for each in commands
    )
    return {x: int(line.split()[-1], 16) for x, line in zip(inputs, printed.stdout.splitlines(), strict=True)}
