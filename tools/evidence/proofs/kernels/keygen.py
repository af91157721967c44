"""Key generation's integer kernels, against the compiled portable C."""

import itertools

from evidence.proofs import terms
from evidence.proofs.equality import require_equal
from evidence.proofs.machine import Arrays, unknowns
from evidence.proofs.subject import Subject, against_c
from evidence.proofs.terms import const

MOST_DIGITS, MOST_PLANES, MOST_DRAWS = 16, 3, 8
DIGIT = 0, 2**28 - 1


def transform(subject: Subject) -> None:
    for length in range(1, MOST_DIGITS + 1):
        arrays = Arrays()
        digits = arrays.add(unknowns("digits", 3 * length, 32))
        factors = arrays.add(unknowns("factors", 6, 32), writable=False)
        require_equal(subject.both(arrays, digits, factors, length))


def add_scaled(subject: Subject) -> None:
    for logm, count in itertools.product(range(1, 11), range(1, MOST_PLANES + 1)):
        arrays, size = Arrays(), 1 << logm
        to = arrays.add(unknowns("to", (count - 1) * size + 2, 32, DIGIT))
        sums = arrays.add(unknowns("old", 8, 32), align=8)
        planes = arrays.add(unknowns("planes", count * size, 32), writable=False)
        row = arrays.add(unknowns("row", size + 1, 32), writable=False)
        fields = [*map(const, (planes.address, size, count)), terms.variable("scale", 32, DIGIT)]
        pairs = subject.both(arrays, to, arrays.add(fields, writable=False), row, sums)
        # The fourth word of each running_sum is padding.
        require_equal([*pairs[:-8], *pairs[-8:-5], *pairs[-4:-1]])


def draw(subject: Subject) -> None:
    for count in range(4, MOST_DRAWS + 1, 4):
        arrays = Arrays()
        draws = arrays.add(unknowns("old", count, 8), align=1)
        random = arrays.add(unknowns("bytes", 4 * count, 32), writable=False)
        for pair in subject.both(arrays, draws, random, count):
            require_equal([pair])


PROOFS = (
    against_c("falcon_transform_pair_asm", transform, bound=f"{MOST_DIGITS} digits"),
    against_c("falcon_transform_triple_asm", transform, bound=f"{MOST_DIGITS} digits"),
    against_c("falcon_add_scaled_asm", add_scaled, bound=f"{MOST_PLANES} planes"),
    against_c("falcon_known_answer_draw_asm", draw, bound=f"{MOST_DRAWS} draws"),
)
