"""The NTTs, their products and the norms, against the definitions in their headers."""

import functools
import itertools
from collections.abc import Iterator
from typing import Any

import numpy

from evidence.proofs import terms
from evidence.proofs.equality import align
from evidence.proofs.machine import Arrays, Machine, unknowns
from evidence.proofs.ranges import Monomial, Ranges
from evidence.proofs.subject import Proof, Subject
from evidence.proofs.terms import Term, Unproved

Q, P = 12289, 40961
PRIMES = {"falcon_mod_q": Q, "falcon_mod_p": P, "falcon_mod_q_blocks": Q}
WHOLE, BLOCKS = ("falcon_mod_q", "falcon_mod_p"), ("falcon_mod_q_blocks",)
ROOTS_OFFSET = 8  # in `modulus`
ANY = 2**15


def _residues(name: str, logn: int, most: int) -> list[Term]:
    return unknowns(name, 1 << logn, 16, (-most, min(most, ANY - 1)))


def _nearly_reduced(prime: int) -> int:
    return prime * 52 // 100


def _cases(subject: Subject) -> Iterator[tuple[int, int, int, int]]:
    """The address of a modulus, its prime, logn, and the size of a block."""
    is_blocks = "block" in subject.kernel
    for name, logn in itertools.product(BLOCKS if is_blocks else WHOLE, subject.logns):
        yield subject.code.symbols[name][0], PRIMES[name], logn, 8 if is_blocks else 1


def _roots(subject: Subject, modulus: int, prime: int, count: int) -> tuple[Any, Any]:
    """The powers of w, which has order 2 count; and the exponent of the root of each entry.

    Only the choice of w comes from the code's table, which holds numbers or fractions of 2^32.
    """
    table = subject.code.integer(modulus + ROOTS_OFFSET)
    if subject.code.integer(table, 2) == 1:
        w = subject.code.integer(table + count, 2)
    else:
        w = (subject.code.integer(table + 2 * count) * prime + 2**31) >> 32
    if pow(w, count, prime) != prime - 1:
        raise Unproved(f"{w} does not have order {2 * count} modulo {prime}")
    places = count.bit_length() - 1
    exponents = [2 * int(f"{j:0{places}b}"[::-1], 2) + 1 for j in range(count)]
    return numpy.array([pow(w, e, prime) for e in range(2 * count)]), numpy.array(exponents)


def transform(subject: Subject) -> None:
    """Each output is reduced, and congruent to the sum that defines it."""
    for modulus, prime, logn, size in _cases(subject):
        n, count = 1 << logn, (1 << logn) // size
        arrays = Arrays()
        poly = arrays.add(_residues("poly", logn, Q if prime == Q else _nearly_reduced(prime)))
        machine = Machine(subject.code, arrays)
        machine.call(subject.kernel, poly, modulus, logn)
        outputs = machine.read(poly)
        ranges = Ranges(outputs)
        ranges.require_within(outputs, prime // 2)

        weights: dict[int, Any] = {}
        for unit, output in zip(numpy.identity(n, numpy.int64), outputs, strict=True):
            for atom, each in ranges.signed(output).items():
                weights[atom] = weights.get(atom, 0) + unit * (each % prime)
        columns = ranges.polynomial(weights, prime)

        powers, exponents = _roots(subject, modulus, prime, count)
        matrix = powers[numpy.outer(exponents, range(count)) % (2 * count)]
        if "inverse" in subject.kernel:
            matrix = powers[-numpy.outer(range(count), exponents) % (2 * count)]
            matrix = matrix * pow(count, -1, prime) % prime
        matrix = numpy.kron(matrix, numpy.identity(size, numpy.int64))
        if len(columns) != n or not all(
            numpy.array_equal(columns.get((f"poly[{i}]",), ()), matrix[:, i]) for i in range(n)
        ):
            raise Unproved(f"it may not be the transform of degree {n} modulo {prime}")
        terms.forget()


def _monomial(*factors: Term) -> Monomial:
    return tuple(sorted(factor.data[0] for factor in factors))


def multiply(subject: Subject) -> None:
    """Entry by entry, or block by block modulo x^8 - r."""
    for modulus, prime, logn, size in _cases(subject):
        nearly = _nearly_reduced(prime)
        most_poly, most_factor, most_out = (Q // 2, ANY, Q) if size > 1 else (nearly,) * 3
        most_factor = max(most_factor, Q)  # modulo p, nearly reduced is more than that
        arrays = Arrays()
        poly = arrays.add(_residues("poly", logn, most_poly))
        factor = arrays.add(_residues("factor", logn, most_factor), writable=False, align=1)
        machine = Machine(subject.code, arrays)
        machine.call(subject.kernel, poly, factor, modulus, logn)
        outputs = machine.read(poly)
        ranges = Ranges(outputs)
        ranges.require_within(outputs, most_out)

        powers, exponents = _roots(subject, modulus, prime, (1 << logn) // size)
        for index, output in enumerate(outputs):
            block, k = divmod(index, size)
            g, h = (each.values[size * block : size * (block + 1)] for each in (poly, factor))
            r = powers[exponents[block]]
            expected = {_monomial(g[i], h[k - i]): 1 if i <= k else r for i in range(size)}
            if ranges.polynomial(ranges.signed(output), prime) != expected:
                raise Unproved(f"output {index} may not be the product modulo {prime}")


def _require_squares(result: Term, values: list[Term]) -> None:
    ranges = Ranges([result])
    if ranges.polynomial(ranges.forms[result], 2**64) != {_monomial(x, x): 1 for x in values}:
        raise Unproved("the result may not be the sum of the squares")


def norm(subject: Subject) -> None:
    for logn in subject.logns:
        arrays, values = Arrays(), _residues("poly", logn, ANY)
        poly = arrays.add(values, writable=False)
        _require_squares(Machine(subject.code, arrays).call(subject.kernel, poly, logn), values)


def distance(subject: Subject) -> None:
    for logn in subject.logns:
        arrays = Arrays()
        point = arrays.add(unknowns("point", 1 << logn, 16, (0, Q - 1)), writable=False)
        near = arrays.add(_residues("near", logn, Q // 2), writable=False)
        result = Machine(subject.code, arrays).call(subject.kernel, point, near, logn)
        # A difference is never below -q/2, and at most one q too large.
        differences = map(Term.__sub__, point.values, near.values)
        centred = [terms.ite(terms.less(d, Q // 2 + 1), d, d - Q) for d in differences]
        names = _residues("centred", logn, ANY)
        named = terms.substitute(align([result], centred), dict(zip(centred, names, strict=True)))
        _require_squares(named[0], names)


_blocks = functools.partial(Proof, needs=BLOCKS, quick=True)
PROOFS = (
    _blocks("falcon_block_ntt_forward_asm", transform),
    _blocks("falcon_block_ntt_inverse_asm", transform),
    _blocks("falcon_block_ntt_multiply_asm", multiply),
    Proof("falcon_ntt_forward_asm", transform, needs=WHOLE),
    Proof("falcon_ntt_inverse_asm", transform, needs=WHOLE),
    Proof("falcon_ntt_multiply_asm", multiply, needs=WHOLE),
    Proof("falcon_squared_norm_asm", norm, quick=True),
    Proof("falcon_squared_distance_asm", distance),
)
