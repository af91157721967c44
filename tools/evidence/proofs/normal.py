"""A normal form that sees through scheduling: terms with the same normal form are equal.

A value is seen in two ways. As a number it is a linear form, modulo 2^width, in inputs, products
and quotients by powers of two. The carries of a chain then cancel to one quotient of the whole sum,
in whatever order it was added. As bits it is a polynomial modulo 2 for each bit, kept as an integer
with a 1 for each monomial. What is opaque to one view is an atom, named by the other's normal form.
"""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from evidence.proofs.linear import Atoms, Form, is_number, number, plus, times
from evidence.proofs.terms import Term, ones, ordered

Bits = tuple[int, ...]
WIRING = ("extract", "concat", "sext", "not")
MOST_MONOMIALS = 16  # a larger conjunction is not multiplied out
WORD = 32


@dataclass
class Value:
    """Each view is worked out when it is first needed."""

    term: Term
    parts: Sequence["Value"] = ()  # the operands of wiring
    bitwise: bool = False
    form: Form | None = None
    bits: Bits | None = None
    unsigned: Form | None = None  # the very number, and not just its class modulo 2^width


def _balanced(form: Form, width: int) -> Form:
    most, mask = ones(width - 1), ones(width)
    return {atom: rest for atom, each in form.items() if (rest := ((each + most) & mask) - most)}


def _reduced(form: Form, width: int) -> Form:
    """A long sum stays as it is, since its exact value bounds its high word."""
    return form if width > WORD else _balanced(form, width)


def _name(form: Form) -> Hashable:
    return frozenset(form.items())


def _places(polynomial: int) -> list[int]:
    found = []
    while polynomial:
        found.append(polynomial.bit_length() - 1)
        polynomial ^= 1 << found[-1]
    return found


class Normaliser(Atoms):
    def __init__(self) -> None:
        super().__init__()
        self.named: dict[Hashable, Form] = {}
        self.quotients: dict[int, tuple[Form, int]] = {}
        self.words: dict[Hashable, Bits] = {}
        self.polynomials: dict[int, int] = {}
        self.monomials: dict[frozenset[Hashable], int] = {frozenset(): 0}
        self.factors: list[frozenset[Hashable]] = [frozenset()]

    def atom(self, name: Hashable, low: int, high: int) -> Form:
        if name not in self.named:
            self.named[name] = self.new(low, high)
        return self.named[name]

    def floor(self, form: Form, shift: int) -> Form:
        """floor(form / 2^shift), with all that can be taken out of the quotient outside it."""
        if shift == 0:
            return form
        if shift > WORD:
            return self.floor(self.floor(form, WORD), shift - WORD)
        rest = _balanced(form, shift)
        rest.pop(0, None)
        twos = math.gcd(1 << shift, *rest.values()).bit_length() - 1
        leading = min((atom for atom in rest if rest[atom] != 1 << (shift - 1)), default=0)
        rest.update(number(form.get(0, 0) & ones(shift)))
        whole = {atom: each >> shift for atom, each in plus(form, rest, -1).items()}
        if twos:
            smaller = {atom: each >> twos for atom, each in rest.items() if each >> twos}
            return plus(whole, self.floor(smaller, shift - twos))
        if leading and rest[leading] < 0:
            return plus(whole, self.floor(plus(number(ones(shift)), rest, -1), shift), -1)
        name = "floor", shift, _name(rest)
        if name not in self.named:
            self.named[name] = self.quotient(rest, shift)
        return plus(whole, self.named[name])

    def quotient(self, form: Form, shift: int) -> Form:
        least, most = self.bounds(form)
        low, high = least >> shift, most >> shift
        if low == high:
            return number(low)
        if most == least + 1:  # a borrow, spread over a word
            return plus(form, number(low - least))
        odd = [atom for atom, each in form.items() if atom and each & 1]
        if len(odd) == 1 and (half := self.half(odd[0], form.get(0, 0) & 1)) is not None:
            even = {atom: each >> 1 for atom, each in form.items() if each >> 1}
            return self.floor(plus(even, half), shift - 1)
        (atom,) = self.new_quotient(form, shift, low, high)
        self.quotients[atom] = form, shift
        return {atom: 1}

    def half(self, atom: int, extra: int) -> Form | None:
        """floor((atom + extra) / 2), if that needs no quotient of a quotient."""
        form, shift = self.quotients.get(atom, ({}, WORD))
        if shift < WORD:
            return self.floor(plus(form, number(extra << shift)), shift + 1)
        return ({atom: 1} if extra else {}) if self.ranges[atom] == (0, 1) else None

    def product(self, a: Form, b: Form, width: int) -> Form:
        """Of two unsigned numbers of at most this width."""
        for x, y in (a, b), (b, a):
            if is_number(x):
                return times(y, x.get(0, 0))
        most = [min(self.bounds(each)[1], ones(width)) for each in (a, b)]
        name = "product", frozenset((_name(a), _name(b)))
        return self.atom(name, 0, most[0] * most[1])

    def field(self, value: Value, low: int, width: int) -> Form:
        if value.term.op == "extract" and not value.bitwise:
            return self.field(value.parts[0], value.term.data + low, width)
        form = self.form(value)
        return plus(self.floor(form, low), self.floor(form, low + width), -(1 << width))

    def sign(self, value: Value) -> Form:
        if value.term.op in ("concat", "sext") and not value.bitwise:
            return self.sign(value.parts[-1])
        width = value.term.width
        return self.unsigned(value) if width == 1 else self.field(value, width - 1, 1)

    def unsigned(self, value: Value) -> Form:
        if value.unsigned is None:
            term = value.term
            if term.op == "not" and not value.bitwise:
                value.unsigned = plus(number(ones(term.width)), self.unsigned(value.parts[0]), -1)
            elif term.width < WORD:
                value.unsigned = self.field(value, 0, term.width)
            else:
                value.unsigned = self._wrapped(value)
        return value.unsigned

    def _wrapped(self, value: Value) -> Form:
        form, width = self.form(value), value.term.width
        if value.term.op == "extract" and (exact := self._form(value)) != form:
            low, high = self.bounds(exact)
            if low >= 0 and high <= ones(width):
                return exact
        return plus(form, self.floor(form, width), -(1 << width))

    def form(self, value: Value) -> Form:
        if value.form is None:
            value.form = _reduced(self._form(value), value.term.width)
        return value.form

    def _form(self, value: Value) -> Form:
        term, parts = value.term, value.parts
        if value.bitwise:
            bits = self.bits(value)
            if max(bits) <= 1:
                return number(sum(bit << place for place, bit in enumerate(bits)))
            return self.atom(bits, 0, ones(term.width))
        if term.op == "not":
            return plus(number(-1), self.form(parts[0]), -1)
        if term.op == "extract":
            return self.floor(self.form(parts[0]), term.data)
        if term.op == "sext":
            low, high = self.interval(self.form(parts[0]))
            if max(~low, high) <= ones(parts[0].term.width - 1):
                return self.form(parts[0])
            return plus(self.unsigned(parts[0]), self.sign(parts[0]), -(1 << parts[0].term.width))
        total: Form = {}
        place = 0
        for part in parts:
            is_top = place + part.term.width == term.width
            total = plus(total, self.form(part) if is_top else self.unsigned(part), 1 << place)
            place += part.term.width
        return total

    def monomial(self, factors: frozenset[Hashable]) -> int:
        if factors not in self.monomials:
            self.monomials[factors] = len(self.factors)
            self.factors.append(factors)
        return 1 << self.monomials[factors]

    def both(self, a: int, b: int) -> int:
        if a <= 1 or b <= 1:
            return a * b
        x, y = a & ~1, b & ~1
        total = (y if a & 1 else 0) ^ (x if b & 1 else 0) ^ (a & b & 1)
        if x.bit_count() * y.bit_count() > MOST_MONOMIALS:
            pair = sorted(
                self.polynomials.setdefault(each, len(self.polynomials)) for each in (x, y)
            )
            return total ^ self.monomial(frozenset({("and", *pair)}))
        for i in _places(x):
            for j in _places(y):
                total ^= self.monomial(self.factors[i] | self.factors[j])
        return total

    def bits(self, value: Value) -> Bits:
        if value.bits is None:
            value.bits = self._bits(value)
        return value.bits

    def _bits(self, value: Value) -> Bits:
        term = value.term
        if value.parts:
            bits = sum((self.bits(part) for part in value.parts), ())
            if term.op == "extract":
                return bits[term.data : term.data + term.width]
            if term.op == "not":
                return tuple(bit ^ 1 for bit in bits)
            return bits + bits[-1:] * (term.width - len(bits))
        form = self.form(value)
        if is_number(form):
            return tuple(form.get(0, 0) >> place & 1 for place in range(term.width))
        name = term.width, _name(form)
        if name not in self.words:
            word = len(self.words)
            bits = tuple(self.monomial(frozenset({(word, place)})) for place in range(term.width))
            self.words[name] = bits
            self.named[bits] = form
        return self.words[name]

    def arithmetic(self, term: Term, args: Sequence[Value]) -> Form:
        op = term.op
        if op == "const":
            return number(term.data)
        if op == "var":
            return self.atom(term, *term.data[1:])
        if op in ("add", "sub"):
            return plus(self.form(args[0]), self.form(args[1]), 1 if op == "add" else -1)
        if op == "ite":
            chosen, a, b = map(self.unsigned, args)
            return plus(
                plus(b, self.product(chosen, a, term.width)),
                self.product(chosen, b, term.width),
                -1,
            )
        if op in ("mul", "umul", "smul"):
            a, b = map(self.unsigned, args)
            width = args[0].term.width
            total = self.product(a, b, width)
            for value, other in ((args[0], b), (args[1], a)) if op == "smul" else ():
                total = plus(total, self.product(self.sign(value), other, width), -(1 << width))
            return total
        name = op, term.width, *((arg.term.width, _name(self.form(arg))) for arg in args)
        return self.atom(name, 0, ones(term.width))

    def visit(self, term: Term, args: Sequence[Value]) -> Value:
        if term.op in WIRING:
            return Value(term, args, any(arg.bitwise for arg in args))
        if term.op == "carry":
            a, b, carry_in = map(self.unsigned, args)
            out = self.floor(plus(plus(a, b), carry_in), args[0].term.width)
            return Value(term, form=_balanced(out, 1), unsigned=out)
        if term.op == "eq" and not term.args[1].mask:
            out = times(
                self.floor(plus(self.unsigned(args[0]), number(-1)), args[0].term.width), -1
            )
            return Value(term, form=_balanced(out, 1), unsigned=out)
        for mask, other in (args, args[::-1]) if term.op == "and" and term.width > 1 else ():
            if not mask.bitwise and self.bounds(self.form(mask)) in ((-1, 0), (0, 0)):
                gated = self.product(times(self.form(mask), -1), self.unsigned(other), term.width)
                return Value(term, form=_balanced(gated, term.width))
        if term.op not in ("and", "or", "xor"):
            return Value(term, form=_reduced(self.arithmetic(term, args), term.width))
        pairs = zip(self.bits(args[0]), self.bits(args[1]), strict=True)
        if term.op == "xor":
            bits = [x ^ y for x, y in pairs]
        else:
            bits = [self.both(x, y) ^ (x ^ y if term.op == "or" else 0) for x, y in pairs]
        return Value(term, bitwise=True, bits=tuple(bits))


def differing(pairs: Sequence[tuple[Term, Term]]) -> list[tuple[Term, Term]]:
    """The pairs whose normal forms differ. They may still be equal."""
    roots = [term for pair in pairs for term in pair]
    in_order = ordered(roots)
    uses = Counter(roots + [arg for term in in_order for arg in term.args])
    normal = Normaliser()
    values: dict[Term, Value] = {}
    for term in in_order:
        values[term] = normal.visit(term, [values[arg] for arg in term.args])
        for arg in term.args:  # Keccak's polynomials would otherwise fill a gigabyte
            uses[arg] -= 1
            if not uses[arg]:
                del values[arg]
    return [
        (a, b)
        for a, b in pairs
        if normal.form(values[a]) != normal.form(values[b])
        and normal.bits(values[a]) != normal.bits(values[b])
    ]
