"""Long integers: P-256's field, and key generation's dot product, against their definitions."""

import functools

from evidence.proofs import normal, terms
from evidence.proofs.equality import require_equal
from evidence.proofs.induction import Loop, counting, prove_loop
from evidence.proofs.machine import Arrays, Machine, unknowns
from evidence.proofs.subject import Proof, Subject
from evidence.proofs.terms import Term, Unproved, concat, const, extract, shift, zext
from evidence.proofs.turns import Turn, pointer

PRIME = 2**256 - 2**224 + 2**192 + 2**96 - 1
WORDS, WIDE = 8, 288
MOST_IN_A_TURN = 16  # terms of a dot product


def _montgomery(a: list[Term], b: list[Term]) -> Term:
    """(ab + qp) / R, for the q below R that makes it whole. For a and b below p, it is below 2p."""
    total = terms.wide_product(concat(*a), concat(*b), 256 + WIDE)
    for place in range(0, 256, 32):  # p is -1 modulo 2^32, so each turn clears a word
        word = zext(extract(total, place, 32), total.width)
        total += terms.multiply("mul", word, total.like(PRIME << place))
    return extract(total, 256, WIDE)


def _definition(kernel: str, a: list[Term], b: list[Term], m: list[Term]) -> tuple[Term, Term]:
    """A difference, which is the result; and the result if that difference is negative."""
    x, y, modulus = (zext(concat(*words), WIDE) for words in (a, b, m))
    if "subtract" in kernel:
        return x - y, x - y + modulus
    unreduced = x + y if "add" in kernel else _montgomery(a, b)
    return unreduced - PRIME, unreduced


def _follow(negative: Term, is_negative: bool, condition: Term) -> bool:
    """The code may branch on the difference's sign, and on nothing else."""
    for outcome, meaning in (is_negative, negative), (not is_negative, ~negative):
        if not normal.differing([(condition, meaning)]):
            return outcome
    raise Unproved("a branch may not follow the sign of the difference")


def field(subject: Subject) -> None:
    """With `out` apart, or as either operand, or as both; and with one operand given twice."""
    for places in (0, 1, 2), (0, 1, 1), (1, 1, 2), (2, 1, 2), (1, 1, 1):
        arrays = Arrays()
        for index in range(4):
            arrays.add(unknowns(f"number{index}", WORDS, 32), writable=index == places[0])
        out, a, b, m = (arrays[place] for place in (*places, 3))
        difference, otherwise = _definition(subject.kernel, *(list(x.values) for x in (a, b, m)))
        for is_negative, expected in (False, difference), (True, otherwise):
            decide = functools.partial(_follow, terms.sign(difference), is_negative)
            machine = Machine(subject.code, arrays, decide)
            machine.call(subject.kernel, out, a, b, *([m] if "subtract" in subject.kernel else []))
            require_equal(zip(machine.read(out), terms.split(expected, 32)[:WORDS], strict=True))


def dot_product(subject: Subject) -> None:
    a, b, count = pointer("a", 4), pointer("b", 4), terms.variable("count", 32, (1, 2**30 - 1))

    def turn(machine: Turn, done: Term, *halves: Term) -> list[Term]:
        length, start = shift("shl", count, 2), shift("shl", done, 2)
        xs, ys = (machine.reads(each, length, start, 4 * MOST_IN_A_TURN) for each in (a, b))
        returns, total = machine.returns(), concat(*halves)
        for x, y in zip(xs.values(4), ys.values(4), strict=False):
            done, total = done + 1, total + terms.multiply("smul", x, y)
        if returns:
            found = [done, machine.register("r0"), machine.register("r1")]
            machine.require_equal(found, [count, *terms.split(total, 32)], "the sum may be wrong")
        return [done, *terms.split(total, 32)]

    start = [const(0)] * 3
    prove_loop(subject, Loop([a, b, count], start, lambda done, *_: counting(done, count), turn))


PROOFS = (
    Proof("boot_p256_add_asm", field, quick=True),
    Proof("boot_p256_subtract_asm", field, quick=True),
    Proof("boot_p256_multiply_asm", field),
    Proof("falcon_dot_product_asm", dot_product),
)
