"""Proves terms equal by the cheapest means that works, and each shape of question only once."""

import contextlib
import random
from collections.abc import Hashable, Iterable, Iterator, Sequence

from evidence.proofs import normal, solver, terms
from evidence.proofs.terms import Term, Unproved

SAMPLES = 48
Pair = tuple[Term, Term]

_equal: set[Hashable] = set()
_possible: dict[Hashable, bool] = {}


class Refuted(Unproved):
    def __init__(self, inputs: dict[Term, int]) -> None:
        self.values = inputs
        self.inputs = {term.data[0]: value for term, value in inputs.items()}
        shown = [f"{name} = {value:#x}" for name, value in sorted(self.inputs.items())]
        super().__init__(f"wrong for {', '.join(shown[:12])}{', ...' if shown[12:] else ''}")


def _shape(roots: Sequence[Term]) -> Hashable:
    """The same for terms that differ only in the names of their variables."""
    index = {term: place for place, term in enumerate(terms.ordered(roots))}
    nodes = tuple(
        (t.op, t.width, t.data[1:] if t.op == "var" else t.data, *map(index.get, t.args))
        for t in index
    )
    return nodes, tuple(index[root] for root in roots)


def possible(conditions: Sequence[Term]) -> bool:
    shape = _shape(conditions)
    if shape not in _possible:
        _possible[shape] = solver.example(conditions) is not None
    return _possible[shape]


def _bearing_on(roots: Sequence[Term], assuming: Sequence[Term]) -> list[Term]:
    """Those that a chain of variables links to the roots. Fewer make more questions alike."""
    used = set(terms.variables(roots)) if assuming else set()
    apart = {each: terms.variables([each]) for each in assuming}
    while linked := [each for each in apart if not used.isdisjoint(apart[each])]:
        used.update(*map(apart.pop, linked))
    return [each for each in assuming if each not in apart]


def _samples(roots: Sequence[Term], assuming: Sequence[Term], count: int) -> list[dict[Term, int]]:
    """Up to `count` inputs that meet the assumptions."""
    chance = random.Random(0)
    unknowns, in_order = terms.variables([*roots, *assuming]), terms.ordered(assuming)
    found = []
    for _ in range(20 * count):
        inputs = {each: terms.sample(each, chance) for each in unknowns}
        values = terms.evaluate(in_order, inputs)
        if all(values[each] for each in assuming):
            found.append(inputs)
        if len(found) == count:
            break
    return found


def solve(a: Term, b: Term, assuming: Sequence[Term] = ()) -> None:
    """By the solver, unless a few samples refute it."""
    conditions = [~terms.equals(a, b), *_bearing_on([a, b], assuming)]
    shape = _shape(conditions)
    if _possible.get(shape) is False:
        return
    if not possible(conditions[1:]):
        raise Unproved("no input meets the precondition")
    in_order = terms.ordered(conditions)
    for inputs in _samples(conditions[:1], conditions[1:], 4):
        if terms.evaluate(in_order, inputs)[conditions[0]]:
            raise Refuted(inputs)
    if (found := solver.example(conditions)) is not None:
        raise Refuted(found)
    _possible[shape] = False


def require_equal(
    pairs: Iterable[Pair], assuming: Sequence[Term] = (), landmarks: Sequence[Term] = ()
) -> None:
    """Pairs that share their work should come in one call, and others in calls of their own."""
    left = [(a, b) for a, b in pairs if a is not b]
    assert all(a.width == b.width for a, b in left)
    roots = [term for pair in left for term in pair]
    shape = len(left), _shape(roots + _bearing_on(roots, assuming))
    if shape not in _equal:
        if landmarks:
            roots = align(roots, landmarks, assuming)
        for a, b in normal.differing(list(zip(roots[::2], roots[1::2], strict=True))):
            solve(a, b, assuming)
        _equal.add(shape)


def align(
    roots: Sequence[Term], landmarks: Sequence[Term], assuming: Sequence[Term] = ()
) -> list[Term]:
    """The roots, with a landmark in place of each value under them that provably equals it.

    A landmark is a value that any implementation must compute, so it names no register. Samples
    suggest where it is. All landmarks have one width.
    """
    width, inputs = landmarks[0].width, _samples(landmarks, assuming, SAMPLES)
    values = {term: [each[term] for each in inputs] for term in inputs[0]}
    in_order = terms.ordered([*landmarks, *roots])
    for term in in_order:
        if term.op == "const":
            values[term] = [term.data] * len(inputs)
        elif term.args and all(arg in values for arg in term.args):
            columns = zip(*(values[arg] for arg in term.args), strict=True)
            values[term] = [terms.compute(term, column) for column in columns]
    by_samples: dict[tuple[int, ...], list[Term]] = {}
    for landmark in landmarks:
        by_samples.setdefault(tuple(values[landmark]), []).append(landmark)

    def found_in(original: Term, rebuilt: Term, low: int) -> Term:
        part = terms.extract(rebuilt, low, width)
        seen = tuple(value >> low & terms.ones(width) for value in values[original])
        for landmark in by_samples.get(seen, ()):
            with contextlib.suppress(Refuted):
                require_equal([(part, landmark)], assuming)
                return landmark
        return part

    new = {term: term for term in terms.ordered(landmarks)}
    for term in in_order:
        if term not in new:
            new[term] = terms.rebuild(term, [new[arg] for arg in term.args]) if term.args else term
            if term.args and term in values and term.width % width == 0:
                parts = [found_in(term, new[term], low) for low in range(0, term.width, width)]
                if parts != terms.split(new[term], width):
                    new[term] = terms.concat(*parts)
    return [new[root] for root in roots]


class Path:
    """One way through code whose branches depend on the data."""

    def __init__(
        self, choices: list[bool], others: list[list[bool]], assuming: Sequence[Term]
    ) -> None:
        self.choices, self.others = choices, others
        self.conditions, self.forks = list(assuming), 0

    def implies(self, claim: Term) -> bool:
        return not possible([~claim, *_bearing_on([claim], self.conditions)])

    def decide(self, condition: Term) -> bool:
        for outcome, claim in (True, condition), (False, ~condition):
            if self.implies(claim):
                return outcome
        if self.forks == len(self.choices):
            self.others.append([*self.choices, False])
            self.choices.append(True)
        outcome = self.choices[self.forks]
        self.forks += 1
        self.conditions.append(condition if outcome else ~condition)
        return outcome


def paths(assuming: Sequence[Term] = ()) -> Iterator[Path]:
    """Every path of the code that the loop's body runs with `path.decide`."""
    waiting: list[list[bool]] = [[]]
    while waiting:
        yield Path(waiting.pop(), waiting, assuming)
