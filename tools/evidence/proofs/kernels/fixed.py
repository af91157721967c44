"""Signing's kernels in fixed point that pass over their values once, against the portable C."""

import itertools
from collections.abc import Sequence

from evidence.proofs import terms
from evidence.proofs.equality import Pair, require_equal
from evidence.proofs.machine import Arrays, unknowns
from evidence.proofs.subject import Subject, against_c
from evidence.proofs.terms import Term

ROOTS = ("falcon_fixed_roots",)
REAL, COMPLEX, NARROW_COMPLEX, WEIGHT = 3, 6, 4, 2  # in words
LOGMS = range(2, 11)


def _by_step(pairs: Sequence[Pair], words: int, steps: int) -> None:
    """Values that lie `steps` apart come from one step of the loop, and steps have few shapes."""
    for step in range(steps):
        starts = range(step * words, len(pairs), steps * words)
        require_equal(pair for start in starts for pair in pairs[start : start + words])


def split_or_merge(subject: Subject, logms: Sequence[int] = LOGMS) -> None:
    words, align = (NARROW_COMPLEX, 8) if "split" in subject.kernel else (COMPLEX, 4)
    for logm in logms:
        arrays = Arrays()
        t = arrays.add(unknowns("t", words << (logm - 1), 32), align=align)
        _by_step(subject.both(arrays, t, logm, tables=ROOTS), words, 1 << (logm - 2))


def correct_or_restore(subject: Subject) -> None:
    for logm, mirrored in itertools.product(LOGMS, (0, 1)):
        arrays, steps = Arrays(), 1 << (logm - 2)
        t = arrays.add(unknowns("t", 2 * steps * NARROW_COMPLEX, 32), align=8)
        weights = arrays.add(unknowns("weights", steps * WEIGHT, 32), writable=False, align=1)
        tables = ROOTS if "correct" in subject.kernel else ()
        _by_step(
            subject.both(arrays, t, weights, logm, mirrored, tables=tables), NARROW_COMPLEX, steps
        )


def add_odd(subject: Subject) -> None:
    """With e apart, and at value 3 count."""
    for logm, overlaps in itertools.product(range(8), (False, True)):
        arrays, count = Arrays(), 1 << logm
        values = arrays.add(unknowns("values", (5 if overlaps else 4) * count * REAL, 32))
        e = arrays.add(unknowns("e", count * COMPLEX, 32), writable=False).address
        e = values.address + 4 * REAL * 3 * count if overlaps else e
        _by_step(subject.both(arrays, values, e, count, tables=ROOTS), REAL, count)


def scale(subject: Subject) -> None:
    for count in (1 << logm for logm in range(10)):
        arrays = Arrays()
        t = arrays.add(unknowns("t", count * COMPLEX, 32))
        factors = arrays.add(unknowns("factors", count * REAL, 32), writable=False, align=1)
        _by_step(subject.both(arrays, t, factors, count), COMPLEX, count)


def multiply(subject: Subject) -> None:
    """With the product apart, in place of the factor, and ending where t ends."""
    for logm, place in itertools.product(range(1, 11), ("apart", "factor", "t")):
        arrays, count = Arrays(), 1 << (logm - 1)
        align = 8 if place == "t" else 4
        product = arrays.add(unknowns("product", count * COMPLEX, 32), align=align)
        t = arrays.add(unknowns("t", count * NARROW_COMPLEX, 32), writable=False, align=8)
        factor = arrays.add(unknowns("factor", count * COMPLEX, 32), writable=False, align=1)
        t_at = product.address + product.size - t.size if place == "t" else t
        pairs = subject.both(arrays, product, t_at, product if place == "factor" else factor, logm)
        _by_step(pairs, COMPLEX, count)


def reals(name: str, count: int, least: int, below: int) -> list[Term]:
    wholes = unknowns(f"{name} whole", count, 32, (least, below - 1))
    lows, middles = unknowns(f"{name} low", count, 32), unknowns(f"{name} middle", count, 32)
    return [word for real in zip(lows, middles, wholes, strict=True) for word in real]


def normalising_power(whole: Term) -> Term:
    """The C finds it by masks, and the assembly by CLZ."""
    return terms.shift("shl", terms.const(1), terms.node("clz", 32, whole))


def headroom_over(subject: Subject) -> None:
    for count, in_place in itertools.product((1 << logm for logm in range(10)), (False, True)):
        arrays, x = Arrays(), reals("x", count, 1, 2**31)
        divisors = arrays.add(x, writable=in_place)
        inverses = divisors if in_place else arrays.add(unknowns("old", REAL * count, 32))
        pairs = subject.both(arrays, inverses, divisors, count)
        for at in range(0, len(x), REAL):
            require_equal(pairs[at : at + REAL], landmarks=[normalising_power(x[at + 2])])


def inverse_widths(subject: Subject) -> None:
    for mirrored in 0, 1:
        arrays = Arrays()
        inverses = arrays.add(unknowns("old", 4, 32), align=8)
        leaves = arrays.add(reals("leaves", 2, 2**13, 2**15 + 1), writable=False)
        factor = arrays.add(unknowns("factor", 2, 32), writable=False, align=8)
        require_equal(subject.both(arrays, inverses, leaves, mirrored, factor))


PROOFS = (
    against_c("falcon_poly_merge_asm", split_or_merge),
    against_c("falcon_poly_split_asm", split_or_merge, quick=True),
    against_c("falcon_poly_correct_asm", correct_or_restore),
    against_c("falcon_poly_restore_asm", correct_or_restore),
    against_c("falcon_poly_add_odd_asm", add_odd),
    against_c("falcon_poly_scale_asm", scale),
    against_c("falcon_poly_multiply_asm", multiply),
    against_c("falcon_fixed_headroom_over_asm", headroom_over),
    against_c("falcon_fixed_inverse_widths_asm", inverse_widths),
)
