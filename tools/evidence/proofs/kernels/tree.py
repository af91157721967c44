"""The FFT and the tree's walks in fixed point, against the compiled portable C, step by step."""

import gc
import itertools
import random
from collections import Counter
from collections.abc import Sequence

from evidence.proofs import terms
from evidence.proofs.equality import Pair, require_equal
from evidence.proofs.kernels import fixed
from evidence.proofs.kernels.fixed import COMPLEX, LOGMS, NARROW_COMPLEX, REAL, ROOTS, WEIGHT
from evidence.proofs.lifter import Step
from evidence.proofs.machine import Array, Arrays, Image, Machine, unknowns
from evidence.proofs.subject import Subject, against_c, portable_name
from evidence.proofs.terms import Term, Unproved

ALL_LOGNS = range(1, 11)
LDL_LEAST, LDL_BELOW = 1, 2**30  # so that a sum has a top bit to normalise, and a double is a real


def _name(array: Array, index: int, version: int) -> Term:
    """A word of an array, after so many steps have changed it. It keeps the word's range."""
    name, *limits = array.values[index].data
    return terms.variable(f"{name} version {version}" if version else name, 32, (*limits,))


class _Naming(Machine):
    """Names each word that it reads back from its first array, so that no term spans two steps.

    Two runs are equal if they use the same names, and each name has equal definitions in both.
    Where a word has a range, that assumes that the C's values stay within it.
    """

    def __init__(self, image: Image, arrays: Arrays) -> None:
        super().__init__(image, arrays)
        start, size = image.symbols.get(ROOTS[0], (0, 0))  # LDL needs no roots
        self.roots = range(start, start + size, 4)
        self.named = arrays[0]
        self.words = range(arrays[0].address, arrays[0].address + arrays[0].size, 4)
        self.versions: Counter[int] = Counter()
        self.clock = itertools.count()
        self.stored_at: dict[int, int] = {}
        self.definitions: dict[Term, tuple[int, Term]] = {}  # with the time of the store

    def name(self, address: int) -> None:
        if address in self.stored_at:
            self.versions[address] += 1
            name = _name(self.named, self.words.index(address), self.versions[address])
            self.definitions[name] = self.stored_at.pop(address), self.memory.load(address, 4)
            self.memory.store(address, name)

    def access(self, step: Step, address: int, size: int, stack: int, writes: bool) -> None:
        super().access(step, address, size, stack, writes)
        if address in self.words and size == 4:
            if writes:
                self.stored_at[address] = next(self.clock)
            else:
                self.name(address)
        elif address in self.roots and address not in self.memory:
            # As an unknown, a root leaves all steps one shape. Most calls read only a few.
            name = f"root {self.roots.index(address)}, which is {self.image.integer(address)}"
            self.memory.store(address, terms.variable(name, 32))


def _run(
    subject: Subject, arrays: Arrays, *arguments: Array | int
) -> tuple[dict[Term, Pair], list[Machine]]:
    """Both versions' definitions of each name, in the order of the C's stores, and the machines."""
    assert subject.portable
    ours, theirs = _Naming(subject.code, arrays), _Naming(subject.portable, arrays)
    ours.call(subject.kernel, *arguments)
    theirs.call(portable_name(subject.kernel), *arguments)
    if any(name.data[1] for name in ours.definitions.keys() - theirs.definitions.keys()):
        raise Unproved("it reads back a result that need not be in range")
    for machine, address in itertools.product((ours, theirs), ours.words):
        machine.name(address)
    if ours.definitions.keys() != theirs.definitions.keys():
        raise Unproved("the two versions do not store their values at the same steps")
    require_equal(zip(ours.read(arrays[0]), theirs.read(arrays[0]), strict=True))
    names = sorted(theirs.definitions, key=lambda name: theirs.definitions[name][0])
    pairs = {name: (ours.definitions[name][1], theirs.definitions[name][1]) for name in names}
    return pairs, [ours, theirs]


def _walk(subject: Subject, arrays: Arrays, words: int, *arguments: Array | int) -> Pair:
    """Compares a kernel whose steps each store two values. Returns both versions' r0."""
    definitions, (ours, theirs) = _run(subject, arrays, *arguments)
    pairs = list(definitions.values())
    for start in range(0, len(pairs), 2 * words):
        require_equal(pairs[start : start + 2 * words])
    return ours.register("r0"), theirs.register("r0")


def fft(subject: Subject) -> None:
    for logm in ALL_LOGNS:
        arrays = Arrays()
        t = arrays.add(unknowns("t", COMPLEX << (logm - 1), 32))
        _walk(subject, arrays, COMPLEX, t, logm)
        terms.forget()


def descend(subject: Subject) -> None:
    for logm in LOGMS:
        arrays = Arrays()
        t = arrays.add(unknowns("t", NARROW_COMPLEX << (logm - 1), 32), align=8)
        _walk(subject, arrays, NARROW_COMPLEX, t.address + t.size, logm)


def advance_from(subject: Subject, logn: int, mirrored: int, leaf: int) -> None:
    """The call is given only the node where its path turns, and the weights up to that node."""
    logm = (leaf & -leaf).bit_length() + 1 if leaf else logn
    arrays, first = Arrays(), leaf & (leaf - 1)
    t = arrays.add(unknowns("t", NARROW_COMPLEX << (logm - 1), 32), align=8)
    fields = unknowns("walk", 4 + logn, 32)  # a `tree_walk`, as far as its path goes
    fields[:3] = map(terms.const, (t.address - 4 * NARROW_COMPLEX * first, mirrored, logn))
    for m in range(2, logm + 1):
        weights = unknowns(f"weights{m}", WEIGHT << (m - 2), 32)
        fields[3 + m] = terms.const(arrays.add(weights, writable=False, align=1).address)
    walk = arrays.add(fields, writable=False)
    require_equal([_walk(subject, arrays, NARROW_COMPLEX, walk, leaf)])


def advance(subject: Subject, logns: Sequence[int] = ALL_LOGNS) -> None:
    for logn, mirrored in itertools.product(logns, (0, 1)):
        for leaf in range(1 << (logn - 1)):
            advance_from(subject, logn, mirrored, leaf)
            terms.forget()
            gc.collect(0)


def _stays_in_range(gram: Array, definitions: dict[Term, Pair]) -> None:
    """Some input must keep the C's values in range at every level, or nothing has been proved."""
    chance = random.Random(0)
    inputs = {word: terms.sample(word, chance) for word in gram.values}
    inputs |= {whole: chance.randrange(16, 2**24) for whole in gram.values[2::REAL]}
    for name, (_, theirs) in definitions.items():
        inputs[name] = terms.evaluate(terms.ordered([theirs]), inputs)[theirs]
        if not name.data[1] <= inputs[name] <= name.data[2]:
            raise Unproved("the C's entries leave their range, so the precondition may be empty")


def ldl(subject: Subject, logms: Sequence[int] = LOGMS) -> None:
    """poly_ldl is one level of tree_ldl, whose contract has the entries of each level in range."""
    is_tree = "tree" in subject.kernel
    for logm, mirrored in itertools.product(logms, (0, 1) if is_tree else (0,)):
        arrays, count = Arrays(), 1 << (logm - 1)
        gram = arrays.add(fixed.reals("gram", count, LDL_LEAST, LDL_BELOW))
        old = arrays.add(unknowns("old", WEIGHT * (count if is_tree else count // 2), 32), align=1)
        arguments = (logm, mirrored) if is_tree else (logm,)
        definitions, machines = _run(subject, arrays, gram, old, *arguments)
        _stays_in_range(gram, definitions)
        weights = list(zip(*(machine.read(old) for machine in machines), strict=True))
        for level in range(logm - 1 if is_tree else 1):
            half = count >> (level + 1)
            first = 0 if mirrored else count - 2 * half
            for j in range(half):
                words = [REAL * (first + k) + at for k in (j, half + j) for at in range(REAL)]
                x, y = (
                    terms.concat(*(_name(gram, word, level) for word in real))
                    for real in (words[:REAL], words[REAL:])
                )
                pairs = [definitions.pop(_name(gram, word, level + 1)) for word in words]
                pairs += weights[WEIGHT * (half + j if is_tree else j) :][:WEIGHT]
                power = fixed.normalising_power(terms.extract(x + y, 64, 32))
                require_equal(pairs, landmarks=[power])
        if definitions:
            raise Unproved("the C stores more than each level's entries")
        if is_tree:
            require_equal(weights[:WEIGHT])  # the first weight belongs to no level


PROOFS = (
    against_c("falcon_poly_fft_asm", fft),
    against_c("falcon_tree_descend_asm", descend),
    against_c("falcon_tree_advance_asm", advance),
    against_c("falcon_poly_ldl_asm", ldl),
    against_c("falcon_tree_ldl_asm", ldl, quick=True),
)
