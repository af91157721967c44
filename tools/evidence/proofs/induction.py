"""Proves a loop for any number of turns. It finds the invariant, so no proof names a register.

A proof describes the loop's progress by a few words, such as the number of samples done. At the
head of each loop, a register or word of memory is then a constant, or moves in step with one of
those words, or is junk. Every such guess stands until a turn refutes it (Flanagan and Leino's
Houdini). The proof is the last pass, in which no turn refutes anything.
"""

import itertools
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from evidence.proofs import solver, terms
from evidence.proofs.equality import Refuted, paths, possible, require_equal
from evidence.proofs.lifter import FLAGS, REGISTERS
from evidence.proofs.machine import RETURN, STACK_TOP, Array, Machine, unknowns
from evidence.proofs.subject import Subject
from evidence.proofs.terms import Term, Unproved, below, const, equals
from evidence.proofs.turns import Repeats, Turn

Words = Sequence[Term]
Place = str | int  # a register, or the address of a word
MOST_STEP = 1024  # how far a place may move while a word of the progress moves by 1


@dataclass
class Loop:
    """`turn` gets a machine and the progress so far. It runs the machine, checks what that did, and
    returns the new progress, whose first word must grow. `facts` guesses what holds of a progress.
    """

    arguments: Sequence[Term | Array]
    start: Words
    facts: Callable[..., Words]
    turn: Callable[..., Words]
    arrays: Sequence[Array] = field(default_factory=list)


def counting(done: Term, count: Term) -> list[Term]:
    """What may hold in a loop that is unrolled up to eight times."""
    left = count - done
    whole = [equals(left & (turn - 1), 0) for turn in (2, 4, 8)]
    enough = [~below(left, least) for least in (1, 2, 4, 8)]
    return [~below(count, done), *enough, *whole, *(~each for each in whole)]


def _state(machine: Machine) -> dict[Place, Term]:
    spans = [(machine.register("sp").data, STACK_TOP)]
    spans += [(a.address, a.address + a.size) for a in machine.arrays.values() if a.writable]
    state: dict[Place, Term] = {name: machine.register(name) for name in REGISTERS}
    return state | {at: machine.memory.load(at, 4) for span in spans for at in range(*span, 4)}


class _Invariant:
    """What has held so far at one address, in terms of the variables `progress`."""

    def __init__(self, loop: Loop, progress: Words, state: dict[Place, Term], now: Words) -> None:
        at_start = dict(zip(progress, loop.start, strict=True))
        self.progress, self.origin = progress, terms.substitute(now, at_start)
        self.first = dict(zip(state, terms.substitute([*state.values()], at_start), strict=True))
        self.guesses = {place: [value] for place, value in self.first.items()}
        self.facts = [*loop.facts(*progress), *map(equals, progress, self.origin)]
        self.unmoved = set(state)

    def assumptions(self) -> list[Term]:
        alike = [equals(each[0], other) for each in self.guesses.values() for other in each[1:]]
        return self.facts + alike

    def restore(self, machine: Machine) -> None:
        machine.state = {name: terms.junk(1) for name in FLAGS}
        for place, guesses in self.guesses.items():
            value = guesses[0] if guesses else terms.junk(32)
            if isinstance(place, str):
                machine.state[place] = value
            else:
                machine.memory.store(place, value)

    def holds(self, state: dict[Place, Term], now: Words, conditions: Words) -> bool:
        """If it does not, it is weakened."""
        if state.keys() != self.first.keys():
            raise Unproved("the stack grows or shrinks in a loop")
        claims = [*self.facts, *(guess for each in self.guesses.values() for guess in each)]
        updated = terms.substitute(claims, dict(zip(self.progress, now, strict=True)))
        there = dict(zip(claims, updated, strict=True))
        pairs = [(there[fact], const(1, 1)) for fact in self.facts]
        pairs += [(there[guess], state[at]) for at, each in self.guesses.items() for guess in each]

        # Most guesses fail on any input, which is far cheaper to try than a proof.
        roots = [
            *itertools.chain(*pairs),
            *state.values(),
            *now,
            *self.origin,
            *self.first.values(),
        ]
        in_order, chance = terms.ordered(roots), random.Random(0)
        inputs = {each: terms.sample(each, chance) for each in terms.variables(roots)}
        value = terms.evaluate(in_order, inputs := inputs | (solver.example(conditions) or {}))
        if all(value[a] == value[b] for a, b in pairs):
            try:
                require_equal(pairs, conditions)
                return True
            except Refuted as refuted:
                value = terms.evaluate(in_order, inputs | refuted.values)

        self.facts = [fact for fact in self.facts if value[there[fact]]]
        for place, guesses in self.guesses.items():
            guesses[:] = [each for each in guesses if value[there[each]] == value[state[place]]]
            if not guesses and place in self.unmoved:
                self.unmoved.remove(place)
                moved = terms.to_signed(
                    (value[state[place]] - value[self.first[place]]) % 2**32, 32
                )
                for word, origin, new in zip(self.progress, self.origin, now, strict=True):
                    step = terms.to_signed((value[new] - value[origin]) % 2**32, 32)
                    if step and moved % step == 0 and abs(moved // step) <= MOST_STEP:
                        gain = terms.multiply("mul", word - origin, const(abs(moved // step)))
                        first = self.first[place]
                        guesses.append(first + gain if moved // step > 0 else first - gain)
        return False


def _whole_pass(
    subject: Subject, loop: Loop, entry: Machine, heads: set[int], found: dict[int, _Invariant]
) -> bool:
    """Whether every turn, from the entry and from each head, keeps the invariants."""
    progress = unknowns("progress", len(loop.start), 32)
    starts: list[int | None] = [None]
    for start in starts:
        assumed = found[start].assumptions() if start else []
        if not possible(assumed):
            raise Unproved("no input meets a loop's invariant")
        for path in paths(assumed):
            turn = Turn(subject.code, loop.arrays, path, heads)
            turn.kept, turn.address = entry.kept, start or entry.address
            if start:
                found[start].restore(turn)
            else:
                turn.state = dict(entry.state)
                turn.memory.update(entry.memory)
            now = loop.turn(turn, *(progress if start else loop.start))
            if turn.address == RETURN:
                continue
            if start:
                turn.require(below(progress[0], now[0]), "a loop may never end")
            if turn.address not in found:
                found[turn.address] = _Invariant(loop, progress, _state(turn), now)
            if not found[turn.address].holds(_state(turn), now, path.conditions):
                return False
            if turn.address not in starts:
                starts.append(turn.address)
    return True


def prove_loop(subject: Subject, loop: Loop) -> None:
    entry = Machine(subject.code, loop.arrays)
    entry.enter(subject.kernel, *loop.arguments)
    heads: set[int] = set()
    found: dict[int, _Invariant] = {}
    while True:
        try:
            if _whole_pass(subject, loop, entry, heads, found):
                return
        except Repeats as repeats:
            heads.add(repeats.args[0])
