"""Soft binary64's division and square root against IEEE 754.

Each takes three steps. The machine code computes a formula in its own estimate, whatever that is.
By error bounds, the formula falls short of the exact result's first 54 bits by one at most. By the
solver, the rest of the code then corrects it and rounds.
"""

from collections.abc import Sequence

from evidence.proofs import terms
from evidence.proofs.equality import align, solve
from evidence.proofs.error_bounds import require_nonnegative
from evidence.proofs.kernels import binary64
from evidence.proofs.kernels.binary64 import call, exponent, mantissa
from evidence.proofs.subject import Proof, Subject
from evidence.proofs.terms import (
    Term,
    below,
    concat,
    const,
    extract,
    sign,
    variable,
    wide_product,
    zext,
)


def _up(x: Term, places: int = 0) -> Term:
    return terms.shift("shl", zext(x, 128), places)


def _times(word: Term, estimate: Term, places: int) -> Term:
    """Their product, shifted right."""
    return zext(extract(terms.multiply("umul", word, estimate), places, 64 - places), 32)


def _products(*roots: Term) -> list[Term]:
    return [term for term in terms.ordered(roots) if term.op == "umul"]


def _aligned(result: Term, *numbers: Term) -> Term:
    """With the low two words of each number in the place of the code's own terms for them.

    The products that both have are hidden meanwhile, or the solver would get lost in them.
    """
    for number in numbers:
        hidden = {t: terms.junk(t.width) for t in _products(number) if t in _products(result)}
        result, number = terms.substitute([result, number], hidden)
        found = align([result], terms.split(number, 32)[:2])
        (result,) = terms.substitute(found, {name: term for term, name in hidden.items()})
    return result


def _unpacked(result: Term, x: Term) -> Term:
    """The code works out the hidden bit, which is 1 here."""
    return align([result], [const(1)], [binary64.is_allowed(x)])[0]


def _estimate(result: Term, argument: Term) -> Term:
    """Of the factors that depend on the argument alone and multiply other data, the costliest."""
    factors = [a for t in _products(result) if terms.variables([t]) != [argument] for a in t.args]
    alone = [each for each in factors if terms.variables([each]) == [argument]]
    if not alone:
        raise terms.Unproved("the code makes no estimate from the top 32 bits")
    return max(alone, key=lambda each: len(terms.ordered([each])))


def _require_rounded(
    result: Term, floor: Term, scale: Term, negative: Term, claims: Sequence[Term], last: Term
) -> None:
    """`floor` is the first 54 bits of the exact result, whose unit is 2^scale.

    A quotient or root never lies halfway between two numbers, so it rounds as floor + 1/2 does.
    Of the products and the `last` remainder, the solver knows only the claims, which are proved.
    """
    expected, in_range = binary64.rounded(_up(floor, 1) + 1, scale - 1, negative)
    facts = [in_range, below(floor - 2**53, 2**53), *(~sign(claim) for claim in claims)]
    roots = [result, expected, *facts]
    hidden = {term: terms.junk(term.width) for term in (last, *_products(*roots))}
    result, expected, *facts = terms.substitute(roots, hidden)
    solve(result, expected, facts)


def divide(subject: Subject) -> None:
    top = variable("the divisor's top bits", 31)
    x_high, y_high = (
        concat(variable(f"{name}'s exponent", 11, (1, 2046)), variable(f"{name}'s sign", 1))
        for name in "xy"
    )
    x, y = concat(variable("x", 52), x_high), concat(variable("y", 21), top, y_high)
    zero = concat(const(0, 63), sign(x))
    solve(call(subject, zero, y), (zero ^ y) & binary64.SIGN)

    divisor = mantissa(y)
    doubled = below(mantissa(x), divisor)
    remainder = terms.ite(doubled, mantissa(x) + mantissa(x), mantissa(x))
    result = _aligned(_unpacked(call(subject, x, y), x), remainder)
    estimate = _estimate(result, top)

    def step(before: Term, bits: int) -> tuple[Term, Term, list[Term]]:
        """A digit of long division, what it leaves, and that this is below twice the divisor."""
        # The top 32 of 54 bits, times a reciprocal that makes 2^62 of the divisor's top bits.
        digit = _times(extract(before, 22, 32), estimate, 62 - bits)
        after = _up(before, bits) - wide_product(digit, divisor)
        return digit, after, [after, _up(divisor, 1) - 1 - after]

    quotient = const(0, 128)
    for bits in 26, 27:
        # Naming the divisor first makes the remainder the later unknown, which Horner's rule takes
        # out of the whole error as a factor. That keeps the bounds close.
        require_nonnegative([divisor, *step(variable("remainder", 54), bits)[2]], estimate)
        digit, remainder, claims = step(extract(remainder, 0, 54), bits)
        result, quotient = _aligned(result, remainder), _up(quotient, bits) + _up(digit)
    floor = quotient + _up(~below(remainder, _up(divisor)))
    scale = exponent(x) - exponent(y) - zext(doubled, 16) - 53
    _require_rounded(result, floor, scale, sign(x ^ y), claims, remainder)


def square_root(subject: Subject) -> None:
    zero = concat(const(0, 63), variable("sign", 1))
    solve(call(subject, zero), zero)
    for doubled in 1, 0:  # as the exponent's field is even or odd
        top, low = variable("the radicand's top bits", 30 + doubled), variable("x", 22 - doubled)
        half = variable("half of the exponent", 10, (doubled, 1022 + doubled))
        x = concat(low, top, const(1 - doubled, 1), half, const(0, 1))
        radicand = _up(mantissa(x), doubled)
        result = _aligned(_unpacked(call(subject, x), x), radicand)
        estimate = _estimate(result, top)

        head = _times(extract(radicand, 22, 32), estimate, 32)
        remainder = _up(radicand, 8) - wide_product(head, head)
        guess = _up(head, 23) + _up(_times(extract(remainder, 3, 32), estimate, 37)) + 1
        excess = _up(radicand, 54) - wide_product(extract(guess, 0, 64), extract(guess, 0, 64))
        # (guess - 1)^2 <= radicand 2^54 < (guess + 1)^2
        claims = [excess + guess + guess - 1, guess + guess - excess]
        require_nonnegative(claims, estimate)
        result = _aligned(result, remainder, guess, excess)
        scale = zext(half, 16) - (537 + doubled) - 27  # x = radicand 4^(half - 537 - doubled)
        _require_rounded(result, guess - _up(sign(excess)), scale, const(0, 1), claims, excess)


PROOFS = (
    Proof("falcon_soft_div_asm", divide, quick=True),
    Proof("falcon_soft_sqrt_asm", square_root),
)
