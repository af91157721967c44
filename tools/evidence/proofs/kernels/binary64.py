"""Soft binary64 against IEEE 754, within the limits of binary64.h and binary64_kernels.h."""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence

from evidence.proofs import terms
from evidence.proofs.equality import align, possible, require_equal, solve
from evidence.proofs.machine import KEPT, Arrays, Image, Machine
from evidence.proofs.subject import Proof, Subject
from evidence.proofs.terms import Term, below, concat, const, equals, extract, node, variable, zext

BIAS, FRACTION_BITS, RESIDUAL_BITS = 1023, 52, 58
SIGN = 1 << 63
ADD, MULTIPLY = "falcon_soft_add_asm", "falcon_soft_mul_asm"

# The contracts in asm/binary64.c. A bare routine takes x, y and z in OPERANDS. It leaves these
# results in the place of x and y, and keeps the registers from this one up to r11.
OPERANDS = ("r0", "r1"), ("r2", "r3"), ("r4", "r5")
Contract = tuple[Callable[..., list[Term]], str]
BARE: dict[str, Contract] = {
    "falcon_bare_add": (lambda do, x, y, z: [do(ADD, x, y)], "r8"),
    "falcon_bare_add_sub": (lambda do, x, y, z: [do(ADD, x, y), do(ADD, x, y ^ SIGN)], "r8"),
    "falcon_bare_mul": (lambda do, x, y, z: [do(MULTIPLY, x, y)], "r7"),
    "falcon_bare_mul_add": (lambda do, x, y, z: [do(ADD, x, do(MULTIPLY, y, z))], "r9"),
}


def exponent(x: Term) -> Term:
    """Its field, with room for sums and differences."""
    return zext(extract(x, FRACTION_BITS, 11), 16)


def _is_zero(x: Term) -> Term:
    return equals(extract(x, 0, 63), 0)


def _is_normal(x: Term) -> Term:
    return below(exponent(x) - 1, 2046)


def is_allowed(x: Term) -> Term:
    return _is_normal(x) | _is_zero(x)


def _scaled(x: Term, power: int) -> Term:
    """x 2^power, which is exact while it stays normal."""
    return terms.ite(_is_zero(x), x, x + (power << FRACTION_BITS))


def _with_shifts(result: Term) -> Term:
    """The code shifts by multiplying with a power of two. A solver does far better with shifts."""

    def as_shift(term: Term) -> Term:
        of_words = term.op in ("mul", "umul") and term.args[0].width == 32
        for value, power in (term.args[::-1], term.args) if of_words else ():
            if not possible([~equals(power & (power - 1), 0)]):
                places = power.like(31) - node("clz", 32, power)
                return terms.shift("shl", zext(value, term.width), places)
        return term

    return terms.rewrite(result, as_shift)


def _run(code: Image, kernel: str, *operands: Term) -> Term:
    words = [word for operand in operands for word in terms.split(operand, 32)]
    return Machine(code, []).call(kernel, *words)


def call(subject: Subject, *operands: Term) -> Term:
    return _run(subject.code, subject.kernel, *operands)


def operands_in(machine: Machine) -> list[Term]:
    return [concat(*map(machine.register, pair)) for pair in OPERANDS]


def set_operands(machine: Machine, values: Sequence[Term]) -> None:
    for pair, value in zip(OPERANDS, values, strict=False):
        machine.state.update(zip(pair, terms.split(value, 32), strict=True))


def _addends() -> Iterator[tuple[Term, Term]]:
    """Every two numbers: each normal or zero, and with the same sign or not."""
    x, y = (
        [concat(variable(name, 52), variable(f"{name}'s exponent", 11, (1, 2046))), const(0, 63)]
        for name in "xy"
    )
    sign = variable("x's sign", 1)
    for a, b, other_sign in itertools.product(x, y, (sign, ~sign)):
        yield concat(a, sign), concat(b, other_sign)


def _require_same(result: Term, model: Term) -> None:
    """Two pieces of machine code are compared from the inputs up, at each word that they share."""
    if result is not model:
        result, model = _with_shifts(result), _with_shifts(model)
        wide = [term for term in terms.ordered([model]) if term.width % 32 == 0]
        words = [word for term in wide for word in terms.split(term, 32)]
        require_equal([(result, model)], landmarks=words)


def add(subject: Subject) -> None:
    """The solver needs minutes for a sum, and a second once it knows how far to shift.

    Neither the code nor IEEE 754 cares which operand is first, so x's exponent is the larger.
    """
    for x, y in _addends():
        _require_same(call(subject, y, x), call(subject, x, y))
        result, total = _with_shifts(call(subject, x, y)), node("float_sum", 64, x, y)
        gap = exponent(x) - exponent(y)
        cases = [*(equals(gap, places) for places in range(32)), below(gap - 32, 32)]
        for case in *cases, below(gap - 64, 2048 - 64):
            if possible([case]):
                solve(result, total, [is_allowed(total), case])


def add_sub(subject: Subject) -> None:
    """Against the machine code that `add` proves."""
    for x, y in _addends():
        arrays = Arrays()
        difference = arrays.add([terms.junk(64)])
        machine = Machine(subject.code, arrays)
        total = machine.call(subject.kernel, *terms.split(concat(x, y), 32), difference)
        _require_same(total, _run(subject.code, ADD, x, y))
        _require_same(machine.read(difference)[0], _run(subject.code, ADD, x, y ^ SIGN))


def bare(subject: Subject) -> None:
    """Against the machine code that `add` and `multiply` prove."""
    results, first_kept = BARE[subject.kernel]
    for x, y in _addends():
        machine, operands = Machine(subject.code, []), (x, y, variable("z", 64))
        machine.enter(subject.kernel)
        machine.kept = {name: machine.kept[name] for name in KEPT[KEPT.index(first_kept) :]}
        set_operands(machine, operands)
        machine.run()
        models = results(functools.partial(_run, subject.code), *operands)
        for result, model in zip(operands_in(machine), models, strict=False):
            _require_same(result, model)


def mantissa(x: Term) -> Term:
    return concat(extract(x, 0, FRACTION_BITS), const(1, 12))


def rounded(integer: Term, scale: Term, sign: Term) -> tuple[Term, Term]:
    """The binary64 nearest to a positive integer times 2^scale, and whether that is normal."""
    nearest = node("to_float", 64, integer)
    field = exponent(nearest) + scale
    number = concat(extract(nearest, 0, FRACTION_BITS), extract(field, 0, 11), sign)
    return number, below(field - 1, 2046)


def multiply(subject: Subject) -> None:
    """The exact product of the mantissas, rounded to 53 bits, and scaled by the exponents."""
    x, y = variable("x", 64), variable("y", 64)
    zero = concat(const(0, 63), variable("sign", 1))
    for a, b in (zero, y), (y, zero):
        solve(call(subject, a, b), (a ^ b) & SIGN, [is_allowed(y)])

    normal = [_is_normal(x), _is_normal(y)]
    product = terms.wide_product(mantissa(x), mantissa(y))
    result = align([call(subject, x, y)], [extract(mantissa(z), 32, 32) for z in (x, y)], normal)
    result = align(result, terms.split(product, 32), normal)

    # No solver can see through the multiplier. The rest holds for any number in a product's range.
    exact = variable("product", 128, (2**104, (2**53 - 1) ** 2))
    scale = exponent(x) + exponent(y) - 2 * (BIAS + FRACTION_BITS)
    expected, in_range = rounded(exact, scale, terms.sign(x ^ y))
    solve(
        _with_shifts(terms.substitute(result, {product: exact})[0]), expected, [*normal, in_range]
    )


def from_int(subject: Subject) -> None:
    value = variable("value", 32)
    solve(call(subject, value), node("to_float", 64, value))


def from_residual(subject: Subject) -> None:
    value = variable("residual", 64)
    solve(_with_shifts(call(subject, value)), _scaled(node("to_float", 64, value), -RESIDUAL_BITS))


def to_fixed(subject: Subject) -> None:
    x, arrays = variable("x", 64), Arrays()
    result = arrays.add([terms.junk(96)])
    machine = Machine(subject.code, arrays)
    machine.call(subject.kernel, *terms.split(x, 32), result)
    allowed = [is_allowed(x), below(exponent(x), BIAS + 31)]
    solve(_with_shifts(machine.read(result)[0]), node("to_integer", 96, _scaled(x, 64)), allowed)


PROOFS = (
    Proof("falcon_soft_from_int_asm", from_int, quick=True),
    Proof("falcon_soft_from_residual_asm", from_residual, quick=True),
    Proof("falcon_soft_to_fixed_asm", to_fixed, quick=True),
    Proof(MULTIPLY, multiply, quick=True),
    Proof(ADD, add),
    Proof("falcon_soft_add_sub_asm", add_sub, needs=(ADD,)),
    *(Proof(name, bare, needs=(ADD, MULTIPLY)) for name in BARE),
)
