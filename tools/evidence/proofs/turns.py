"""One turn of a loop through arrays of any length, at any address.

The turn sees each array through a window: a few bytes, around a place that depends on the data.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from evidence.proofs import terms
from evidence.proofs.equality import Path, require_equal
from evidence.proofs.lifter import Memory, Step
from evidence.proofs.machine import NEEDS_ALIGNMENT, RETURN, Array, Image, Machine
from evidence.proofs.terms import Term, Unproved, below, const, extract, zext


def pointer(name: str, alignment: int) -> Term:
    zeros = alignment.bit_length() - 1
    return terms.shift("shl", terms.variable(name, 32), zeros)


class Repeats(Exception):
    """The code has come back to this address, after a branch that depends on the data."""


@dataclass
class Window:
    """The bytes from `start` on, in an array of `length` bytes. They need not all lie within it."""

    array: Term
    length: Term
    start: Term
    size: int
    memory: Memory = field(default_factory=lambda: Memory(lambda _: terms.junk(8)))
    touched: set[int] = field(default_factory=set)

    def values(self, size: int) -> list[Term]:
        """Those of this many bytes that the turn has used. It may not have left a gap."""
        if self.touched != set(range(len(self.touched) // size * size)):
            raise Unproved("a turn of the loop does not use whole values, one after another")
        return [self.memory.load(at, size) for at in range(0, len(self.touched), size)]


class Turn(Machine):
    def __init__(
        self, image: Image, arrays: Sequence[Array], path: Path, heads: Collection[int]
    ) -> None:
        super().__init__(image, arrays, self._decide)
        self.path, self.heads = path, heads
        self.inputs: list[Window] = []
        self.outputs: list[Window] = []
        self.decisions = 0
        self.visits: dict[int, int] = {}  # how many had been made when each instruction first ran

    def reads(self, array: Term, length: Term, start: Term, size: int) -> Window:
        self.inputs.append(Window(array, length, start, size))
        return self.inputs[-1]

    def writes(self, array: Term, length: Term, start: Term, size: int) -> Window:
        self.outputs.append(Window(array, length, start, size))
        return self.outputs[-1]

    def returns(self) -> bool:
        """Runs the turn, to the head of a loop or to the end of the call."""
        self.run(self.heads)
        return self.address == RETURN

    def require(self, claim: Term, otherwise: str) -> None:
        self.require_equal([claim], [const(1, 1)], otherwise)

    def require_equal(self, found: Sequence[Term], due: Sequence[Term], otherwise: str) -> None:
        if len(found) != len(due):
            raise Unproved(otherwise)
        try:
            require_equal(zip(found, due, strict=True), self.path.conditions)
        except Unproved as error:
            error.args = (f"{otherwise}: {error}",)
            raise

    def _decide(self, condition: Term) -> bool:
        self.decisions += 1
        return self.path.decide(condition)

    def execute(self, step: Step) -> int:
        if self.visits.setdefault(step.address, self.decisions) != self.decisions:
            raise Repeats(step.address)
        return super().execute(step)

    def _locate(
        self, windows: list[Window], step: Step, address: Term, size: int
    ) -> tuple[Window, Term]:
        """The window that an access lies in, and its place there: a constant, if it is one."""
        used = set(terms.variables([address]))
        window = next((w for w in windows if used.issuperset(terms.variables([w.array]))), None)
        if not window:
            raise Unproved(f"`{step.text}` uses an array that it may not")
        offset = address - window.array
        place = offset - window.start
        (guess,) = terms.substitute([place], {v: v.like(0) for v in terms.variables([place])})
        if self.path.implies(terms.equals(place, guess)):
            place, offset = guess, window.start + guess
        inside = below(offset, window.length) & ~below(window.length - offset, size)
        self.require(inside, f"`{step.text}` may leave its array")
        self.require(below(place, window.size - size + 1), f"`{step.text}` may be too far off")
        if step.text.startswith(NEEDS_ALIGNMENT):
            self.require(terms.equals(extract(address, 0, 2), 0), f"`{step.text}` is not aligned")
        if place.op == "const":
            window.touched.update(range(place.data, place.data + size))
        return window, place

    def load(self, step: Step, address: Term, size: int, stack: int) -> Term:
        if address.op == "const":
            return super().load(step, address, size, stack)
        window, place = self._locate(self.inputs, step, address, size)
        for output in (each for each in self.outputs if each.array is window.array):
            end = output.start + max(output.touched, default=-1) + 1
            self.require(~below(window.start + place, end), f"`{step.text}` may read an output")
        whole = window.memory.load(0, window.size)
        bits = terms.shift("shl", zext(place, max(32, whole.width)), 3)
        return extract(terms.shift("lshr", zext(whole, bits.width), bits), 0, 8 * size)

    def store(self, step: Step, address: Term, value: Term, stack: int) -> None:
        if address.op == "const":
            return super().store(step, address, value, stack)
        window, place = self._locate(self.outputs, step, address, value.width // 8)
        if place.op != "const":
            raise Unproved(f"`{step.text}` does not store the next output")
        return window.memory.store(place.data, value)
