"""SamplerZ against the compiled portable C, by induction over the iterations of both at once."""

import contextlib
import dataclasses
import functools
import itertools
from collections.abc import Mapping, Sequence

from evidence.proofs import terms
from evidence.proofs.equality import Path, align, paths, require_equal
from evidence.proofs.invariant import Invariant
from evidence.proofs.lifter import Step
from evidence.proofs.machine import NEEDS_ALIGNMENT, RETURN, Arrays, Image, Machine
from evidence.proofs.subject import Subject, against_c
from evidence.proofs.terms import Term, Unproved, below, const, extract, multiply, shift, zext

BUFFER_SIZE, POSITION_OFFSET, LAST_WINDOW, MOST_LAG, MOST_ITERATIONS = 512, 568, 495, 7, 256
WINDOW = 20  # the bytes of the whole words that hold an iteration's window
COPY = "falcon_copy_sampler_constants"
ENTRY, MAKE_ROOM, COMPARE = "entry", "falcon_make_room_for_iteration", "falcon_compare_openly"
ARGUMENTS = {MAKE_ROOM: ("r0",), COMPARE: ("r0", "r2", "r3")}


def _mul_high(a: Term, b: Term) -> Term:
    return extract(terms.wide_product(a, b), 64, 64)


def _as_shift(term: Term) -> Term:
    """The code shifts by multiplying with 2^k - 1. A solver does far better with shifts."""
    for x, factor in (term.args[::-1], term.args) if term.op == "umul" else ():
        if factor.op == "lshr" and factor.args[0] is const(-1):
            k = const(32) - terms.node("clz", 32, factor)
            return shift("shl", zext(x, 64), k) - zext(x, 64)
    return term


class _Stream:
    """Any stream, and the values that the algorithm finds in an iteration on it.

    Those are only landmarks: a wrong one can make the proof fail, but not pass. The one range that
    is given, that of z0^2, holds because z0 is a sum of one bit for each tail.
    """

    def __init__(self, when: str, portable: Image, gaussian: Sequence[Term]) -> None:
        last = LAST_WINDOW if when == MAKE_ROOM else 0xFFFF
        self.position = terms.variable(f"position after {when}", 16, (0, last))
        self.lag = terms.variable(f"lag after {when}", 8, (0, MOST_LAG))
        self.window = terms.variable(f"window after {when}", 8 * WINDOW)
        self.centre, inverse_width, damping = gaussian
        self.cuts: list[tuple[str, Term, Term]] = []
        self.shorten = functools.cache(self._shorten)
        address = portable.symbols["falcon_sampler_constants"][0]

        def take(size: int = 8) -> Term:
            nonlocal address
            address += size
            return const(portable.integer(address - size, size), 8 * size)

        def cut(name: str, value: Term, limits: tuple[int, int] | None = None) -> Term:
            unknown = terms.variable(f"{name} after {when}", value.width, limits)
            self.cuts.append((name, value, unknown))
            return unknown

        skipped = extract(self.position & 3, 0, 8) + self.lag
        window = shift("lshr", self.window, shift("shl", skipped, 3))
        number, tails = zext(extract(window, 0, 72), 96), [12] * 5 + [8] * 8 + [4] * 5
        z0 = sum((zext(below(number, zext(take(size), 96)), 32) for size in tails), const(0))
        self.random = [*terms.split(window, 32)[:3], z0]

        offset = terms.ite(extract(window, 72, 1), ~self.centre, self.centre)
        distance = cut("distance", terms.concat(extract(offset, 5, 59), extract(z0, 0, 5)))
        deviations = cut("deviations", _mul_high(distance, inverse_width))
        square = cut("z0^2", multiply("mul", z0, z0), (0, len(tails) ** 2))
        x = cut("x", _mul_high(deviations, deviations) + multiply("mul", zext(square, 64), take()))
        halvings = shift("lshr", cut("x / ln 2", multiply("umul", extract(x, 32, 32), take(4))), 54)
        t = cut("t", shift("shl", x, 9) + multiply("mul", halvings, take()))
        y = take()
        for step in range(1, 13):
            y = cut(f"Horner's step {step}", take() - _mul_high(t, y))
        y = cut("damped exponential", _mul_high(damping, y))
        cut("threshold", shift("lshr", y + y - 1, halvings))

    def _shorten(self, term: Term) -> Term:
        """Puts a variable in place of each landmark. What then holds, holds of the term itself."""
        (term,) = align([terms.rewrite(term, _as_shift)], self.random)
        for name, value, unknown in self.cuts if self.centre in terms.variables([term]) else ():
            # Where the code takes a part of a word, a plain extract would merge with that one and
            # vanish. A sum with zero stays, and so can be replaced.
            words = [terms.node("add", 32, word, const(0)) for word in terms.split(value, 32)]
            names = {value: unknown, **dict(zip(words, terms.split(unknown, 32), strict=True))}
            (term,) = terms.substitute(align([term], words), names)
            if unknown not in terms.variables([term]):
                raise Unproved(f"it may go wrong at or just before this value: {name}")
        return term


class _Iteration(Machine):
    """The first array is the stream from its position on. The buffer shows through a window."""

    def __init__(
        self, image: Image, arrays: Arrays, streams: Mapping[str, _Stream], path: Path
    ) -> None:
        super().__init__(image, arrays, lambda condition: path.decide(self.shorten(condition)))
        self.path, self.fields, self.stream = path, arrays[0], streams[ENTRY]
        self.drawn_from: _Stream | None = None
        self.calls: dict[str, list[Term]] = {}
        for name in ARGUMENTS:
            self.stand_in(name, functools.partial(self._called, name, streams[name]))

    def shorten(self, term: Term) -> Term:
        return self.drawn_from.shorten(term) if self.drawn_from else term

    def _called(self, name: str, stream: _Stream) -> None:
        if name in self.calls or self.register("sp").data % 8:
            raise Unproved(f"it calls {name} twice in an iteration, or with the stack unaligned")
        self.calls[name] = [*map(self.register, ARGUMENTS[name]), *self.read(self.fields)]
        self.clobber()
        if name == COMPARE:
            self.state["r0"] = zext(terms.variable("verdict", 1), 32)
        self.stream = stream
        self.memory.store(self.fields.address, terms.concat(stream.position, stream.lag))

    def load(self, step: Step, address: Term, size: int, stack: int) -> Term:
        if address.op == "const":
            return super().load(step, address, size, stack)
        start = zext(self.stream.position, 32) & ~3
        place = address - (self.fields.address - POSITION_OFFSET) - start
        allowed = below(place, WINDOW - size + 1) & below(start, BUFFER_SIZE - WINDOW + 1)
        if step.text.startswith(NEEDS_ALIGNMENT):
            allowed &= terms.equals(address & 3, 0)
        if not self.path.implies(allowed):
            raise Unproved(f"`{step.text}` may be unaligned, or leave the window or the buffer")
        self.drawn_from = self.stream
        return extract(shift("lshr", self.stream.window, shift("shl", place & 31, 3)), 0, 8 * size)


def _at_first_branch(image: Image, name: str, arrays: Arrays) -> Machine:
    """The first branch on the data serves as the head of the loop."""
    scout, machine = Machine(image, arrays), Machine(image, arrays)
    for each in scout, machine:
        each.enter(name, arrays[0].address - POSITION_OFFSET, arrays[1])
    with contextlib.suppress(Unproved):  # any error but that branch will come again
        scout.run()
    machine.run([scout.address])
    return machine


def draw(subject: Subject) -> None:
    assert subject.portable
    gaussian = [terms.variable(name, 64) for name in ("centre", "inverse width", "damping")]
    streams = {when: _Stream(when, subject.portable, gaussian) for when in (ENTRY, *ARGUMENTS)}
    stream, done = streams[ENTRY], terms.variable("done", 32, (0, MOST_ITERATIONS - 1))
    arrays, size = Arrays(), subject.code.symbols["falcon_sampler_operands"][1]
    first = terms.concat(stream.position, stream.lag, terms.junk(8))
    fields = arrays.add([first, terms.junk(8 * size)], align=POSITION_OFFSET + 4)
    copier = Machine(subject.code, arrays)
    copier.call(COPY, fields.address - POSITION_OFFSET)
    arrays[0] = dataclasses.replace(fields, values=[first, *copier.read(fields)[1:]])
    arrays.add(gaussian, writable=False, align=8)
    start = {done: const(0), stream.position: stream.position, stream.lag: stream.lag}
    invariants = {
        twin.image: Invariant(_at_first_branch(twin.image, name, arrays), start, [*start.values()])
        for twin, name in subject.twins(arrays)
    }

    def keeps_invariants(path: Path) -> bool:
        """If an iteration on this path does, it must also do the same in both versions."""
        events, values = [], []
        for image, invariant in invariants.items():
            machine = _Iteration(image, arrays, streams, path)
            invariant.restore(machine)
            machine.run([invariant.head])
            if machine.address == invariant.head and not machine.drawn_from:  # it only made room
                machine.run([invariant.head])
            seen = [*itertools.chain(*machine.calls.values()), *machine.read(fields)]
            if machine.address == RETURN:
                seen.append(machine.register("r0"))
            else:
                word = machine.read(fields)[0]
                position, lag = extract(word, 0, 16), extract(word, 16, 8)
                if not invariant.holds(machine, [done + 1, position, lag], invariant.assumptions()):
                    return False
                limits = below(machine.shorten(lag), MOST_LAG + 1), below(done + 1, MOST_ITERATIONS)
                if not all(map(path.implies, limits)):
                    raise Unproved("the lag or the count of iterations may pass its limit")
            events.append([*machine.calls, machine.address == RETURN])
            values.append([machine.shorten(each) for each in seen])
        if events[0] != events[1]:
            raise Unproved("the two versions may differ in their calls, or in when they return")
        for pair in zip(*values, strict=True):
            require_equal([pair], path.conditions)
        return True

    while not all(map(keeps_invariants, paths())):
        pass


PROOFS = (against_c("falcon_sampler_draw_asm", draw, needs=(COPY,)),)
