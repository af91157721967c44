"""Finds what holds at the head of a loop, so that no proof has to name a register.

A proof describes the loop's progress by a few variables, such as the number of samples done. Each
register and word of memory is first taken to stay as it was at the first arrival; then to move in
step with one of those variables; and then to be unknown. A guess stands until an arrival refutes
it, as in Flanagan and Leino's Houdini.
"""

import itertools
import random
from collections.abc import Iterator, Mapping, Sequence

from evidence.proofs import solver, terms
from evidence.proofs.equality import Refuted, require_equal
from evidence.proofs.lifter import FLAGS, REGISTERS
from evidence.proofs.machine import STACK_TOP, Machine
from evidence.proofs.terms import Term, Unproved, const, equals

Words = Sequence[Term]
Place = str | int  # a register, a flag, or the address of a word
MOST_STEP = 1024  # how far a place may move while a variable of the progress moves by 1


def _state(machine: Machine) -> dict[Place, Term]:
    spans = [(machine.register("sp").data, STACK_TOP)]
    spans += [(a.address, a.address + a.size) for a in machine.arrays.values() if a.writable]
    state: dict[Place, Term] = {name: machine.register(name) for name in REGISTERS + FLAGS}
    return state | {at: machine.memory.load(at, 4) for span in spans for at in range(*span, 4)}


class Invariant:
    """Of the address at which a machine has stopped, with the progress `now`.

    `start` gives each variable of the progress its value at the entry. `facts` are guesses too.
    """

    def __init__(
        self, machine: Machine, start: Mapping[Term, Term], now: Words, facts: Words = ()
    ) -> None:
        self.head, self.kept, state = machine.address, machine.kept, _state(machine)
        self.progress, self.origin = list(start), terms.substitute(now, start)
        self.first = dict(zip(state, terms.substitute([*state.values()], start), strict=True))
        self.guesses = {place: [value] for place, value in self.first.items()}
        self.facts = [*facts, *map(equals, self.progress, self.origin)]
        self.unmoved = {place for place, value in state.items() if value.width == 32}

    def assumptions(self) -> list[Term]:
        alike = [equals(each[0], other) for each in self.guesses.values() for other in each[1:]]
        return self.facts + alike

    def restore(self, machine: Machine) -> None:
        """Puts the machine at the head, in any state that the invariant allows."""
        machine.address, machine.kept = self.head, self.kept
        for place, guesses in self.guesses.items():
            value = guesses[0] if guesses else terms.junk(self.first[place].width)
            if isinstance(place, str):
                machine.state[place] = value
            else:
                machine.memory.store(place, value)

    def holds(self, machine: Machine, now: Words, conditions: Words) -> bool:
        """Of a machine that has come to the head. If it does not, it is weakened."""
        state = _state(machine)
        if state.keys() != self.first.keys():
            raise Unproved("the stack grows or shrinks in a loop")
        claims = [*self.facts, *itertools.chain(*self.guesses.values())]
        updated = terms.substitute(claims, dict(zip(self.progress, now, strict=True)))
        there = dict(zip(claims, updated, strict=True))
        pairs = [(there[fact], const(1, 1)) for fact in self.facts]
        pairs += [(there[guess], state[at]) for at, each in self.guesses.items() for guess in each]

        # Most wrong guesses fail on any input, which is far cheaper to try than a proof.
        roots = [
            *itertools.chain(*pairs),
            *state.values(),
            *now,
            *self.origin,
            *self.first.values(),
        ]
        in_order, chance = terms.ordered(roots), random.Random(0)
        inputs = {each: terms.sample(each, chance) for each in in_order if each.op == "var"}
        inputs |= solver.example(conditions) or {}
        value = terms.evaluate(in_order, inputs)
        if all(value[a] == value[b] for a, b in pairs):
            try:
                require_equal(pairs, conditions)
                return True
            except Refuted as refuted:
                value = terms.evaluate(in_order, inputs | refuted.values)

        self.facts = [fact for fact in self.facts if value[there[fact]]]
        steps = [value[new] - value[old] for old, new in zip(self.origin, now, strict=True)]
        for place, guesses in self.guesses.items():
            guesses[:] = [each for each in guesses if value[there[each]] == value[state[place]]]
            if not guesses and place in self.unmoved:
                self.unmoved.remove(place)
                first = self.first[place]
                guesses += self._in_step(first, value[state[place]] - value[first], steps)
        return False

    def _in_step(self, first: Term, moved: int, steps: Sequence[int]) -> Iterator[Term]:
        """What a place may be, if it moved so far while the progress took these steps."""
        moved, *steps = (terms.to_signed(each % 2**32, 32) for each in (moved, *steps))
        for variable, origin, step in zip(self.progress, self.origin, steps, strict=True):
            if variable.width == 32 and step and moved % step == 0:
                rate = moved // step
                gain = terms.multiply("mul", variable - origin, const(abs(rate)))
                if abs(rate) <= MOST_STEP:
                    yield first + gain if rate > 0 else first - gain
