"""Each operation as a sequence of steps. The units overlap them as far as their order and their data allow.

Each function takes the request's fields first, in the manifest's order, and returns their length in words. That ends
with the word that gives a message's length; the message itself goes straight to the sponge.
"""

from collections.abc import Sequence

from pkbench_hdl.lattice.coefficients import N
from pkbench_hdl.lattice.commands import Reading, Sink
from pkbench_hdl.lattice.store import Span

from .arithmetic import Task, Working
from .assembler import Assembler
from .commands import HINTS, Decoding, Packing
from .commitment import commit, commit_ahead
from .dsa import HALF_DROPPED
from .sets import DROPPED, HIGH_BITS

SEED, DIGEST = 8, 16
"""In words."""


def _hint_words(a: Assembler) -> int:
    return -(-(a.set.omega + a.set.rows) // 4)


def _transformed(a: Assembler, spans: Sequence[Span], kind: Decoding, *, negated: bool = False) -> list[Working]:
    return a.run(a.transform(a.decoded(span, kind), negated=negated) for span in spans)


def _expanded_columns(a: Assembler) -> int:
    """An expander takes so many, which leaves the loader time for its other work."""
    return a.set.columns - a.set.columns // 3


def _spared_in_signing(a: Assembler) -> int:
    """The loader is free once it has decoded the key, which takes as long as expanding about 32 entries."""
    return max(a.set.rows, a.set.rows * a.set.columns - 32) // 2


def keygen(a: Assembler) -> int:
    s = a.set
    (seed,) = a.take(SEED)
    seeds, tr = a.take(2 * SEED + DIGEST, DIGEST)
    rho, secret_seed, key = seeds.split(SEED, DIGEST, SEED)
    s1, s2 = a.polynomials(s.columns, s.secret_bits), a.polynomials(s.rows, s.secret_bits)
    t0, t1 = a.polynomials(s.rows, DROPPED), a.polynomials(s.rows, HIGH_BITS)

    def secret(column: int) -> Task[Working]:
        value = a.secret(secret_seed, column)
        a.pack((yield from a.hand_over(value)), s1[column], Packing.SECRET)
        return (yield from a.transform(value))

    def send_public_key() -> None:
        for each in (rho, *t1):
            a.send(each, Sink.PORT | Sink.SPONGE)
        a.hash([Span(0, 0)], tr)

    def public(row: int) -> Task[None]:
        inverted = yield from a.row_times(matrix[row], vector)
        error = a.secret(secret_seed, s.columns + row)
        t = yield from a.finish(inverted, plus=error)
        a.free(inverted)
        a.pack(t, t1[row], Packing.HIGH)
        if row == s.rows - 1:  # The rest of sk follows tr, so it can wait.
            send_public_key()
        a.pack((yield from a.hand_over(error)), s2[row], Packing.SECRET)
        a.pack(t, t0[row], Packing.LOW)

    def high_half(row: int) -> Task[int]:
        """With an expander, the packer cannot keep up with the rows. So t0 waits until the reply has begun."""
        error = a.secret(secret_seed, s.columns + row)
        a.pack((yield from a.hand_over(error)), s2[row], Packing.SECRET)
        inverted = yield from a.row_times(matrix[row], vector)
        t = yield from a.finish(inverted, plus=error)
        a.free(inverted)
        a.pack(t, t1[row], Packing.HIGH)
        return t

    a.hash([seed], seeds, tail=bytes([s.rows, s.columns]))
    matrix = a.matrix(rho, _expanded_columns(a), spared=1)
    vector = a.run(map(secret, range(s.columns)))
    if a.wide:
        results = a.run(map(high_half, range(s.rows)), together=1)
        send_public_key()
        for result, span in zip(results, t0, strict=True):
            a.pack(result, span, Packing.LOW)
    else:
        a.run(map(public, range(s.rows)), together=1)
    for each in (rho, key, tr, *s1, *s2, *t0):
        a.send(each, Sink.PORT)
    a.end_reply()
    return SEED


def sign(a: Assembler) -> int:
    s = a.set
    rho, key, tr = a.take(SEED, SEED, DIGEST)
    small, t0 = a.polynomials(s.columns + s.rows, s.secret_bits), a.polynomials(s.rows, DROPPED)
    rnd, _ = a.take(SEED, 1)
    request = a.words
    a.align()
    mu, seed, commitment, hints = a.take(DIGEST, DIGEST, s.commitment_bytes // 4, N // 4)
    z = Span(small[0].start, 0).split(*[N * s.mask_bits // 32] * s.columns)  # By then sk has been decoded.

    rows = a.matrix(rho, s.columns, spared=_spared_in_signing(a))
    s1_hat = _transformed(a, small[: s.columns], Decoding.SECRET)
    s2_hat = _transformed(a, small[s.columns :], Decoding.SECRET, negated=True)
    t0_hat = _transformed(a, t0, Decoding.LOW)
    a.hash_message(tr, mu)
    a.hash([key, rnd, mu], seed)
    matrix = [[a.kept(entry) for entry in row] for row in rows]

    y, w = (commit_ahead if a.wide else commit)(a, matrix, seed, mu, commitment)
    (c,) = a.run([a.transform(a.challenge(commitment))])

    def times_c(secret: Working) -> Task[Working]:
        return (yield from a.invert((yield from a.product(secret, c))))

    def low_bits(row: int) -> Task[None]:
        product = yield from times_c(s2_hat[row])
        a.check((yield from a.finish(product, plus=w[row], into=w[row])), Packing.LOW_CHECK, row)
        a.free(product)

    def response(column: int) -> Task[None]:
        product = yield from times_c(s1_hat[column])
        a.pack((yield from a.finish(product, plus=y[column])), z[column], Packing.RESPONSE)
        a.free(product)

    def hint(row: int) -> Task[None]:
        product = yield from times_c(t0_hat[row])
        if s.tau * HALF_DROPPED >= s.gamma2:  # Otherwise this check cannot fail.
            a.check((yield from a.finish(product)), Packing.NORM_CHECK)
        a.check((yield from a.finish(product, plus=w[row])), Packing.MAKE_HINT, row)
        a.free(product)

    # The check that fails most often comes first. A packer of one lane sets the pace, so tasks need not take turns.
    checks = [*map(low_bits, range(s.rows)), *map(response, range(s.columns))]
    a.run(checks, together=2 if a.wide else 1)
    a.run(map(hint, range(s.rows)), together=1)
    a.pack(0, hints, Packing.HINTS)
    for each in (commitment, *z, Span(hints.start, _hint_words(a))):
        a.send_if_accepted(each)
    a.end_reply()
    return request


def verify(a: Assembler) -> int:
    s = a.set
    (rho,), t1 = a.take(SEED), a.polynomials(s.rows, HIGH_BITS)
    (stated,), z = a.take(s.commitment_bytes // 4), a.polynomials(s.columns, s.mask_bits)
    hints, _ = a.take(_hint_words(a), 1)
    request = a.words
    a.align()
    tr, mu, commitment = a.take(DIGEST, DIGEST, stated.words)
    w1 = Span(t1[0].start, 0).split(*[N * s.w1_bits // 32] * s.rows)  # By then t1 has been decoded.

    def high_bits(row: int) -> Task[None]:
        w = yield from a.row_times(matrix[row], z_hat, (yield from a.product(t1_hat[row], minus_c)))
        a.pack((yield from a.finish(w)), w1[row], Packing.USE_HINT)
        a.free(w)

    matrix = a.matrix(rho, _expanded_columns(a))
    a.send(rho, Sink.SPONGE)
    t1_hat = a.run(a.transform(a.decoded(span, Decoding.HIGH, also=Sink.SPONGE)) for span in t1)
    z_hat = a.run(a.transform(a.decoded(span, Decoding.MASK, checked=True)) for span in z)
    a.hash([Span(0, 0)], tr)
    (minus_c,) = a.run([a.transform(a.challenge(stated), negated=True)])
    a.send(hints, HINTS)
    a.run(map(high_bits, range(s.rows)), together=1)
    a.hash_message(tr, mu)
    a.hash([mu, *w1], commitment)
    a.pairwise(Reading.COMPARE, commitment, stated)
    a.send_verdict()
    a.end_reply()
    return request
