"""The polynomial kernels in soft binary64, against the compiled portable C of ARITH=soft.

Both versions call routines for their arithmetic. Those are not run: each stands for the IEEE 754
operations of its contract, which binary64.py and newton.py prove of the assembly.
"""

import functools
import itertools
import random
from collections.abc import Hashable, Iterable, Sequence

from evidence.proofs import terms
from evidence.proofs.equality import Pair, require_equal
from evidence.proofs.kernels import binary64
from evidence.proofs.kernels.binary64 import ADD, MULTIPLY
from evidence.proofs.machine import KEPT, Array, Arrays, Machine
from evidence.proofs.subject import Subject, against_c
from evidence.proofs.terms import Term, concat, extract, sign, variable

DIVIDE = "falcon_soft_div_asm"
LOGMS = range(2, 11)
CONTRACTS: dict[str, binary64.Contract] = {
    **binary64.BARE,
    "falcon_soft_add_portable": (lambda do, x, y, z: [do(ADD, x, y)], "r4"),
    "falcon_soft_mul_portable": (lambda do, x, y, z: [do(MULTIPLY, x, y)], "r4"),
    "falcon_soft_div_portable": (lambda do, x, y, z: [do(DIVIDE, x, y)], "r4"),
    DIVIDE: (lambda do, x, y, z: [do(DIVIDE, x, y)], "r4"),
}


def _number(name: str) -> Term:
    return concat(variable(name, 63), variable(f"{name}'s sign", 1))


def _numbers(name: str, count: int) -> list[Term]:
    return [_number(f"{name}[{index}]") for index in range(count)]


def _require_equal(pairs: Iterable[Pair]) -> None:
    """Given that every input and every operation's result is normal or zero."""
    for a, b in pairs:
        if a is not b:
            magnitudes = [each for each in terms.variables([a, b]) if each.width == 63]
            require_equal([(a, b)], [binary64.is_allowed(each) for each in magnitudes])


class _Operations:
    """Unknown functions: an operation's result is a variable, the same one for equal operands.

    Of IEEE 754 they know only that sums and products commute, and the rule for a product's sign.
    """

    def __init__(self) -> None:
        self.chance = random.Random(0)
        self.inputs: dict[Term, int] = {}
        self.done: dict[Hashable, tuple[list[Term], Term]] = {}

    def _sample(self, x: Term) -> int:
        """Its value for one choice of normal numbers, which suggests what else it may equal."""
        for each in terms.variables([x]):
            normal = self.chance.getrandbits(61) | 1 << 61
            self.inputs.setdefault(each, normal & terms.ones(each.width))
        inputs = {each: self.inputs[each] for each in terms.variables([x])}
        return terms.evaluate(terms.ordered([x]), inputs)[x]

    def _result(self, name: str, *given: Term) -> Term:
        samples = {each: self._sample(each) for each in given}
        operands = list(given) if name == DIVIDE else sorted(given, key=samples.__getitem__)
        key = name, *(samples[each] for each in operands)
        earlier, result = self.done.setdefault(key, (operands, _number(f"result {len(self.done)}")))
        _require_equal(zip(operands, earlier, strict=True))
        return result

    def do(self, name: str, x: Term, y: Term) -> Term:
        if name != MULTIPLY:
            return self._result(name, x, y)
        magnitude = self._result(name, extract(x, 0, 63), extract(y, 0, 63))
        return concat(extract(magnitude, 0, 63), sign(x) ^ sign(y))

    def call(self, machine: Machine, routine: str) -> None:
        contract, first_kept = CONTRACTS[routine]
        results = contract(self.do, *binary64.operands_in(machine))
        machine.clobber(KEPT[KEPT.index(first_kept) :])
        binary64.set_operands(machine, results)


def _compare(subject: Subject, arrays: Arrays, *arguments: Array | int) -> None:
    operations, results = _Operations(), []
    for machine, name in subject.twins(arrays):
        for routine in CONTRACTS.keys() & machine.image.symbols.keys():
            machine.stand_in(routine, functools.partial(operations.call, machine, routine))
        machine.call(name, *arguments)
        results.append([value for array in arrays for value in machine.read(array)])
    _require_equal(zip(*results, strict=True))


def transform(subject: Subject, logms: Sequence[int] = LOGMS) -> None:
    for logm in logms:
        arrays = Arrays()
        _compare(subject, arrays, arrays.add(_numbers("t", 1 << logm), align=8), logm)


def fft(subject: Subject) -> None:
    transform(subject, (1, *LOGMS))


def correct_or_restore(subject: Subject) -> None:
    for logm, mirrored in itertools.product(LOGMS, (0, 1)):
        arrays = Arrays()
        t = arrays.add(_numbers("t", 1 << logm), align=8)
        weights = arrays.add(_numbers("weights", 1 << (logm - 2)), writable=False, align=1)
        _compare(subject, arrays, t, weights, logm, mirrored)


def ldl(subject: Subject) -> None:
    for logm in LOGMS:
        arrays = Arrays()
        gram = arrays.add(_numbers("gram", 1 << (logm - 1)), align=8)
        _compare(subject, arrays, gram, arrays.add(_numbers("old", 1 << (logm - 2)), align=1), logm)


def multiply(subject: Subject) -> None:
    """With the product apart, in place of t, and in place of the factor."""
    for logm in 1, *LOGMS:
        arrays = Arrays()
        product = arrays.add(_numbers("product", 1 << logm), align=8)
        t = arrays.add(_numbers("t", 1 << logm), writable=False, align=8)
        factor = arrays.add(_numbers("factor", 1 << logm), writable=False, align=1)
        for operands in (t, factor), (product, factor), (t, product):
            _compare(subject, arrays, product, *operands, logm)


def scale(subject: Subject) -> None:
    for count in (1 << logm for logm in range(10)):
        arrays = Arrays()
        t = arrays.add(_numbers("t", 2 * count), align=8)
        factors = arrays.add(_numbers("factors", count), writable=False, align=1)
        _compare(subject, arrays, t, factors, count)


def add_odd(subject: Subject) -> None:
    """With e apart, and at value 3 count."""
    for count, overlaps in itertools.product((1 << logm for logm in range(8)), (False, True)):
        arrays = Arrays()
        values = arrays.add(_numbers("values", (5 if overlaps else 4) * count), align=8)
        e = arrays.add(_numbers("e", 2 * count), writable=False, align=8)
        _compare(subject, arrays, values, values.address + 8 * 3 * count if overlaps else e, count)


PROOFS = (
    against_c("falcon_poly_split_soft", transform),
    against_c(
        "falcon_poly_merge_soft", transform, covers=("falcon_bare_turn", "falcon_bare_complex_mul")
    ),
    against_c("falcon_poly_fft_soft", fft),
    against_c("falcon_poly_correct_soft", correct_or_restore),
    against_c("falcon_poly_restore_soft", correct_or_restore),
    against_c("falcon_poly_ldl_soft", ldl),
    against_c("falcon_poly_multiply_soft", multiply),
    against_c("falcon_poly_scale_soft", scale),
    against_c("falcon_poly_add_odd_soft", add_odd),
)
