"""Error bounds, for Newton's iteration in integers.

Each term is a polynomial, with exact coefficients, in unknowns that lie from 0 to 1: one for each
input, and one for what each shift drops. Errors then cancel as they do on paper. The range of the
iteration's argument is halved until the bounds are close enough.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from fractions import Fraction

from evidence.proofs.terms import Term, Unproved, variables

MOST_MONOMIALS, GRID = 24, 1 << 16  # a longer quotient is cut to this many, and rounded
MOST_SPLITS = 200
Monomial = tuple[int, ...]  # its unknowns, in order. Unknown 0 is the argument.
Polynomial = dict[Monomial, Fraction]
ONE: Polynomial = {(): Fraction(1)}


def _sum(parts: Iterable[tuple[Polynomial, Fraction | int]]) -> Polynomial:
    """Of each polynomial times its factor."""
    total: Polynomial = defaultdict(Fraction)
    for part, factor in parts:
        for monomial, each in part.items():
            total[monomial] += each * factor
    return {monomial: each for monomial, each in total.items() if each}


def _product(a: Polynomial, b: Polynomial) -> Polynomial:
    return _sum(({tuple(sorted(x + y)): b[y] for y in b}, a[x]) for x in a)


def _bounds(p: Polynomial) -> tuple[Fraction, Fraction]:
    """By Horner's rule, with the latest unknown outermost."""
    cofactors: dict[int, Polynomial] = defaultdict(dict)
    for monomial in filter(None, p):
        cofactors[monomial[-1]][monomial[:-1]] = p[monomial]
    least = most = p.get((), Fraction(0))
    for low, high in map(_bounds, cofactors.values()):
        least, most = min(least, least + low), max(most, most + high)
    return least, most


class Expansion:
    """The polynomials of terms, while the argument lies from `low` to `high`."""

    def __init__(self, argument: Term, low: int, high: int) -> None:
        self.unknowns = itertools.count()
        self.values = {argument: self.between(low, high)}
        self.quotients: dict[tuple[Term, int], Polynomial] = {}

    def between(self, start: Fraction | int, end: Fraction | int) -> Polynomial:
        return _sum([(ONE, start), ({(next(self.unknowns),): Fraction(1)}, end - start)])

    def shortened(self, p: Polynomial, keep: Container[Monomial]) -> Polynomial:
        """A new unknown stands for the other monomials. It counts down from their greatest value,
        as what a shift drops does.
        """
        kept = {each: Fraction(round(p[each] * GRID), GRID) for each in p if each in keep}
        least, most = _bounds(_sum([(p, 1), (kept, -1)]))
        start, end = math.ceil(most * GRID), math.floor(least * GRID)
        return _sum([(kept, 1), (self.between(start, end), Fraction(1, GRID))])

    def floor(self, p: Polynomial, shift: int) -> Polynomial:
        """Of an integer over 2^shift."""
        least, most = _bounds(p)
        if math.ceil(least) >> shift == math.floor(most) >> shift:
            return _sum([(ONE, math.ceil(least) >> shift)])
        dropped = self.between(0, (1 << shift) - 1)
        exact = _sum([(p, Fraction(1, 1 << shift)), (dropped, Fraction(-1, 1 << shift))])
        largest = sorted(exact, key=lambda each: -abs(exact[each]))[:MOST_MONOMIALS]
        return exact if len(exact) <= MOST_MONOMIALS else self.shortened(exact, largest)

    def quotient(self, term: Term, shift: int) -> Polynomial:
        if shift in (0, term.width):
            return {} if shift else self.value(term)
        if (term, shift) not in self.quotients:
            self.quotients[term, shift] = self.floor(self.value(term), shift)
        return self.quotients[term, shift]

    def congruent(self, term: Term) -> Polynomial:
        """An integer that equals the term modulo 2^width."""
        if term.op in ("add", "sub"):
            a, b = map(self.congruent, term.args)
            return _sum([(a, 1), (b, 1 if term.op == "add" else -1)])
        if term.op == "not":
            return _sum([(ONE, -1), (self.congruent(term.args[0]), -1)])
        return self.value(term)

    def value(self, term: Term) -> Polynomial:
        """The term as an unsigned number."""
        if term not in self.values:
            self.values[term] = self._value(term)
        return self.values[term]

    def _value(self, term: Term) -> Polynomial:
        op, args = term.op, term.args
        if op == "const":
            return _sum([(ONE, term.data)])
        if op == "var" and term.data[1] >= 0:
            return self.between(*term.data[1:])
        if op == "umul":
            return _product(*map(self.value, args))
        if op == "concat":
            places = itertools.accumulate((part.width for part in args), initial=0)
            return _sum((self.value(a), 1 << at) for a, at in zip(args, places, strict=False))
        if op == "extract":
            whole, laps = (self.quotient(args[0], term.data + at) for at in (0, term.width))
        elif op in ("add", "sub", "not"):
            whole = self.congruent(term)
            laps = self.floor(whole, term.width)
        else:
            raise Unproved(f"the error bounds cannot follow `{op}`")
        return _sum([(whole, 1), (laps, -(1 << term.width))])


def require_nonnegative(claims: Sequence[Term], estimate: Term) -> None:
    """The claims are signed numbers. They use an estimate, which depends on one argument alone."""
    (argument,) = variables([estimate])
    waiting, splits = [argument.data[1:]], itertools.count()
    while waiting:
        low, high = waiting.pop()
        expansion = Expansion(argument, low, high)
        found = expansion.value(estimate)
        smooth = [monomial for monomial in found if not any(monomial)]
        expansion.values[estimate] = expansion.shortened(found, smooth)
        for claim in claims:
            least, most = _bounds(expansion.congruent(claim))
            if least < 0 or most >= 1 << (claim.width - 1):
                if low == high or next(splits) == MOST_SPLITS:
                    raise Unproved(f"the error may be too large near {argument.data[0]} = {low:#x}")
                waiting += [(low, (low + high) // 2), ((low + high) // 2 + 1, high)]
                break
