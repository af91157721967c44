"""Bit-vector terms. Those that are built alike are one object, and constants fold.

Moving bits about (shifts, masks, bytes in memory) always becomes `extract` and `concat`, so two
programs that only route a value differently give the same term.
"""

import itertools
import random
import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from falconet.errors import FalconetError

MOST_PIECES = 5  # a mask with more runs than this stays a bitwise operation


class Unproved(FalconetError):
    """A proof did not go through. That need not mean that the code is wrong."""


class Term:
    """`data` is a constant's value, an extract's lowest bit, or a variable's name and range."""

    __slots__ = ("args", "data", "mask", "op", "width")

    def __init__(self, op: str, width: int, args: tuple["Term", ...], data: Any, mask: int) -> None:
        self.op, self.width, self.args, self.data = op, width, args, data
        self.mask = mask  # the bits that may be 1

    def like(self, other: "Term | int") -> "Term":
        return const(other, self.width) if isinstance(other, int) else other

    def __add__(self, other: "Term | int") -> "Term":
        return binary("add", self, self.like(other))

    def __sub__(self, other: "Term | int") -> "Term":
        return binary("sub", self, self.like(other))

    def __and__(self, other: "Term | int") -> "Term":
        return binary("and", self, self.like(other))

    def __or__(self, other: "Term | int") -> "Term":
        return binary("or", self, self.like(other))

    def __xor__(self, other: "Term | int") -> "Term":
        return binary("xor", self, self.like(other))

    def __invert__(self) -> "Term":
        return self.args[0] if self.op == "not" else node("not", self.width, self)


def ones(width: int) -> int:
    return (1 << width) - 1


def to_signed(value: int, width: int) -> int:
    return value - (value >> (width - 1) << width)


def _float(bits: int) -> float:
    return float(struct.unpack("<d", struct.pack("<Q", bits))[0])


def _bits(number: float) -> int:
    return int(struct.unpack("<Q", struct.pack("<d", number))[0])


# Each operation on unsigned integers, given the width of its first operand.
MEANINGS: dict[str, Callable[..., int]] = {
    "add": lambda w, a, b: a + b,
    "sub": lambda w, a, b: a - b,
    "mul": lambda w, a, b: a * b,
    "umul": lambda w, a, b: a * b,  # this and the next are twice as wide as their operands
    "smul": lambda w, a, b: to_signed(a, w) * to_signed(b, w),
    "and": lambda w, a, b: a & b,
    "or": lambda w, a, b: a | b,
    "xor": lambda w, a, b: a ^ b,
    "not": lambda w, a: ~a,
    "shl": lambda w, a, b: a << min(b, w),
    "lshr": lambda w, a, b: a >> b,
    "ashr": lambda w, a, b: to_signed(a, w) >> b,
    "sext": lambda w, a: to_signed(a, w),
    "clz": lambda w, a: w - a.bit_length(),
    "eq": lambda w, a, b: int(a == b),
    "carry": lambda w, a, b, c: (a + b + c) >> w,
    "ite": lambda w, c, a, b: a if c else b,
    # IEEE 754 on binary64 encodings: a sum, the nearest to a signed integer, and back toward zero.
    "float_sum": lambda w, a, b: _bits(_float(a) + _float(b)),
    "to_float": lambda w, a: _bits(float(to_signed(a, w))),
    "to_integer": lambda w, a: int(_float(a)) if a >> 52 & 0x7FF != 0x7FF else 0,
}


def compute(term: Term, values: Sequence[int]) -> int:
    """The term's value, from those of its operands."""
    if term.op == "extract":
        value: int = values[0] >> term.data
    elif term.op == "concat":
        value = 0
        for part, each in zip(reversed(term.args), reversed(values), strict=True):
            value = value << part.width | each
    else:
        value = MEANINGS[term.op](term.args[0].width, *values)
    return value & ((1 << term.width) - 1)


_known: dict[tuple[object, ...], Term] = {}
_serial = itertools.count()


def forget() -> None:
    """Frees the terms of a finished proof."""
    _known.clear()


def _term(op: str, width: int, args: tuple[Term, ...], data: object, mask: int) -> Term:
    key = op, width, args, data
    return _known.get(key) or _known.setdefault(key, Term(op, width, args, data, mask))


def const(value: int, width: int = 32) -> Term:
    value &= (1 << width) - 1
    key = value, width
    return _known.get(key) or _known.setdefault(key, Term("const", width, (), value, value))


def variable(name: str, width: int, limits: tuple[int, int] | None = None) -> Term:
    """Any value, or any within the limits. A negative limit makes them signed."""
    low, high = limits or (0, ones(width))
    if not (
        0 <= low <= high <= ones(width) or -(2 ** (width - 1)) <= low <= high < 2 ** (width - 1)
    ):
        raise Unproved(f"{name} has no value of {width} bits from {low} to {high}")
    return _term("var", width, (), (name, low, high), ones(width))


def junk(width: int) -> Term:
    """A value about which nothing is known, not even that it is the same in another run."""
    return variable(f"junk{next(_serial)}", width)


def node(op: str, width: int, *args: Term) -> Term:
    if all(arg.op == "const" for arg in args):
        return const(MEANINGS[op](args[0].width, *(arg.data for arg in args)), width)
    return _term(op, width, args, None, (1 << width) - 1)


def extract(x: Term, low: int, width: int) -> Term:
    if width == x.width:
        return x
    mask = x.mask >> low & ((1 << width) - 1)
    if x.op == "const" or not mask:
        return const(mask, width)
    if x.op == "extract":
        return extract(x.args[0], x.data + low, width)
    if x.op == "sext":
        inner = x.args[0]
        start = min(low, inner.width - 1)
        return sext(extract(inner, start, min(width, inner.width - start)), width)
    if x.op != "concat":
        return _term("extract", width, (x,), low, mask)
    pieces = []
    for part in x.args:
        start, end = max(low, 0), min(low + width, part.width)
        if start < end:
            pieces.append(extract(part, start, end - start))
        low -= part.width
    return concat(*pieces)


def concat(*parts: Term) -> Term:
    """The first part is the lowest."""
    if len(parts) == 1:
        return parts[0]
    pieces: list[Term] = []
    for part in parts:
        for piece in part.args if part.op == "concat" else (part,):
            last = pieces[-1] if pieces and pieces[-1].op == piece.op else None
            if last and last.op == "const":
                pieces[-1] = const(last.data | piece.data << last.width, last.width + piece.width)
            elif (
                last
                and last.op == "extract"
                and (last.args, last.data + last.width) == (piece.args, piece.data)
            ):
                pieces[-1] = extract(last.args[0], last.data, last.width + piece.width)
            else:
                pieces.append(piece)
    mask = width = 0
    for piece in pieces:
        mask, width = mask | piece.mask << width, width + piece.width
    return pieces[0] if len(pieces) == 1 else _term("concat", width, tuple(pieces), None, mask)


def split(x: Term, width: int) -> list[Term]:
    return [extract(x, low, width) for low in range(0, x.width, width)]


def zext(x: Term, width: int) -> Term:
    return x if width == x.width else concat(x, const(0, width - x.width))


def sext(x: Term, width: int) -> Term:
    if width == x.width or not x.mask >> (x.width - 1):
        return zext(x, width)
    return node("sext", width, x.args[0] if x.op == "sext" else x)


def sign(x: Term) -> Term:
    return extract(x, x.width - 1, 1)


def shift(op: str, x: Term, count: Term | int) -> Term:
    """shl, lshr or ashr. A count of the width or more shifts everything out."""
    count = x.like(count)
    if count.op != "const":
        return node(op, x.width, x, zext(count, x.width))
    places: int = count.data
    if op == "ashr":
        places = min(places, x.width - 1)
        return sext(extract(x, places, x.width - places), x.width)
    if places == 0 or places >= x.width:
        return const(0, x.width) if places else x
    if op == "shl":
        return concat(const(0, places), extract(x, 0, x.width - places))
    return zext(extract(x, places, x.width - places), x.width)


def _blend(mask: int, where_set: Term, elsewhere: Term) -> Term | None:
    edges = (mask ^ mask << 1) & ones(where_set.width) & ~1
    if edges.bit_count() >= MOST_PIECES:
        return None
    pieces, low = [], 0
    while low < where_set.width:
        high = (edges & -edges).bit_length() - 1 if edges else where_set.width
        pieces.append(extract(where_set if mask >> low & 1 else elsewhere, low, high - low))
        low, edges = high, edges & (edges - 1)
    return concat(*pieces)


def binary(op: str, a: Term, b: Term) -> Term:
    """add, sub, and, or, xor."""
    width = a.width
    assert width == b.width
    if a.op == "const" and op != "sub":
        a, b = b, a
    if not b.mask:
        return b if op == "and" else a
    if a is b:
        return shift("shl", a, 1) if op == "add" else a if op in ("and", "or") else a.like(0)
    if op == "xor" and b.op == "const" and b.data == ones(width):
        return ~a
    if op == "xor" and "not" in (a.op, b.op):
        return ~(~a ^ b) if a.op == "not" else ~(a ^ ~b)
    if op == "xor" and b.op == "const" and a.op == "concat":
        return _blend(b.data, ~a, a) or node(op, width, a, b)
    if op == "and" and b.op == "const":
        return _blend(b.data, a, a.like(0)) or node(op, width, a, b)
    if op in ("add", "or", "xor") and not a.mask & b.mask:
        return _blend(a.mask, a, b) or node(op, width, a, b)
    return node(op, width, a, b)


def multiply(op: str, a: Term, b: Term) -> Term:
    """mul, umul or smul."""
    width = a.width if op == "mul" else 2 * a.width
    if a.op == "const":
        a, b = b, a
    if not b.mask:
        return const(0, width)
    if b.op == "const" and b.data.bit_count() == 1 and not (op == "smul" and sign(b).data):
        return shift("shl", (sext if op == "smul" else zext)(a, width), b.data.bit_length() - 1)
    return node(op, width, a, b)


def wide_product(a: Term, b: Term, width: int = 128) -> Term:
    """Of unsigned numbers, from the products of their words."""
    total = const(0, width)
    for (i, x), (j, y) in itertools.product(enumerate(split(a, 32)), enumerate(split(b, 32))):
        total += shift("shl", zext(multiply("umul", x, y), width), 32 * (i + j))
    return total


def carry(a: Term, b: Term, carry_in: Term) -> Term:
    if a is b:
        return sign(a)
    if not (a.mask + b.mask + carry_in.mask) >> a.width:
        return const(0, 1)
    return node("carry", 1, a, b, carry_in)


def below(a: Term, b: Term | int) -> Term:
    """Unsigned."""
    return ~carry(a, ~a.like(b), const(1, 1))


def less(a: Term, b: Term | int) -> Term:
    """Signed."""
    b, top = a.like(b), 1 << (a.width - 1)
    return below(a ^ top, b ^ top) if b.mask else sign(a)


def equals(a: Term, b: Term | int) -> Term:
    b = a.like(b)
    if a is b:
        return const(1, 1)
    if a.mask | b.mask <= 1:
        return ~(extract(a, 0, 1) ^ extract(b, 0, 1))
    return node("eq", 1, a, b)


def ite(condition: Term, a: Term, b: Term) -> Term:
    if condition.op == "const" or a is b:
        return a if condition.data else b
    return node("ite", a.width, condition, a, b)


def rebuild(term: Term, args: Sequence[Term]) -> Term:
    """The same operation on other operands."""
    op = term.op
    for arg in args:
        if arg.op != "const":
            break
    else:
        return const(compute(term, [arg.data for arg in args]), term.width)
    if op == "extract":
        return extract(args[0], term.data, term.width)
    if op == "sext":
        return sext(args[0], term.width)
    if op in _BY_NAME:
        return _BY_NAME[op](op, *args)
    return _BY_OPERANDS[op](*args) if op in _BY_OPERANDS else node(op, term.width, *args)


_BY_NAME: dict[str, Callable[..., Term]] = {
    **dict.fromkeys(("add", "sub", "and", "or", "xor"), binary),
    **dict.fromkeys(("mul", "umul", "smul"), multiply),
    **dict.fromkeys(("shl", "lshr", "ashr"), shift),
}
_BY_OPERANDS: dict[str, Callable[..., Term]] = {
    "concat": concat,
    "not": Term.__invert__,
    "carry": carry,
    "eq": equals,
    "ite": ite,
}


def ordered(roots: Iterable[Term]) -> list[Term]:
    """Every term under these, each after its operands."""
    done: dict[Term, None] = {}
    stack = [(root, False) for root in roots][::-1]
    while stack:
        term, ready = stack.pop()
        if ready or not term.args:
            done[term] = None
        elif term not in done:
            stack.append((term, True))
            stack += [(arg, False) for arg in term.args if arg not in done]
    return list(done)


def variables(roots: Iterable[Term]) -> list[Term]:
    return [term for term in ordered(roots) if term.op == "var"]


def substitute(roots: Sequence[Term], replacements: Mapping[Term, Term]) -> list[Term]:
    new = dict(replacements)
    for term in ordered(roots):
        if term not in new:
            new[term] = rebuild(term, [new[arg] for arg in term.args]) if term.args else term
    return [new[root] for root in roots]


def rewrite(root: Term, rule: Callable[[Term], Term]) -> Term:
    """Puts each term under the root through the rule, after its operands."""
    new: dict[Term, Term] = {}
    for term in ordered([root]):
        new[term] = rule(rebuild(term, [new[arg] for arg in term.args])) if term.args else term
    return new[root]


def evaluate(in_order: Iterable[Term], inputs: Mapping[Term, int]) -> dict[Term, int]:
    values = dict(inputs)
    for term in in_order:
        if term.args:
            values[term] = compute(term, [values[arg] for arg in term.args])
        elif term.op == "const":
            values[term] = term.data
    return values


def sample(unknown: Term, chance: random.Random) -> int:
    """A value of a variable. Half of them lie near an end of its range, where carries happen."""
    _, low, high = unknown.data
    step = min(chance.randrange(8), high - low)
    value: int = chance.choice([low + step, high - step, *[chance.randint(low, high)] * 2])
    return value & ones(unknown.width)
