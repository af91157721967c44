"""Proves a loop for any number of turns, from one turn out of each head of a loop.

The invariants are guesses, so the proof is the last pass: that in which no turn refutes one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from evidence.proofs.equality import paths, possible
from evidence.proofs.invariant import Invariant, Words
from evidence.proofs.machine import RETURN, Array, Machine, unknowns
from evidence.proofs.subject import Subject
from evidence.proofs.terms import Term, Unproved, below, equals
from evidence.proofs.turns import Repeats, Turn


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


def _whole_pass(
    subject: Subject, loop: Loop, entry: Machine, heads: set[int], found: dict[int, Invariant]
) -> bool:
    """Whether every turn, from the entry and from each head, keeps the invariants."""
    progress = unknowns("progress", len(loop.start), 32)
    at_entry = dict(zip(progress, loop.start, strict=True))
    starts: list[int | None] = [None]
    for start in starts:
        assumed = found[start].assumptions() if start else []
        if not possible(assumed):
            raise Unproved("no input meets a loop's invariant")
        for path in paths(assumed):
            turn = Turn(subject.code, loop.arrays, path, heads)
            if start:
                found[start].restore(turn)
            else:
                turn.address, turn.kept, turn.state = entry.address, entry.kept, dict(entry.state)
                turn.memory.update(entry.memory)
            now = loop.turn(turn, *(progress if start else loop.start))
            if turn.address == RETURN:
                continue
            if start:
                turn.require(below(progress[0], now[0]), "a loop may never end")
            if turn.address not in found:
                found[turn.address] = Invariant(turn, at_entry, now, loop.facts(*progress))
            if not found[turn.address].holds(turn, now, path.conditions):
                return False
            if turn.address not in starts:
                starts.append(turn.address)
    return True


def prove_loop(subject: Subject, loop: Loop) -> None:
    entry = Machine(subject.code, loop.arrays)
    entry.enter(subject.kernel, *loop.arguments)
    heads: set[int] = set()
    found: dict[int, Invariant] = {}
    while True:
        try:
            if _whole_pass(subject, loop, entry, heads, found):
                return
        except Repeats as repeats:
            heads.add(repeats.args[0])
