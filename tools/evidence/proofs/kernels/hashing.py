"""Keccak, ChaCha and SHA-2, against the compiled portable C."""

import functools
import itertools
from collections.abc import Sequence

from evidence.proofs import terms
from evidence.proofs.equality import Pair, align, paths, require_equal
from evidence.proofs.induction import Loop, counting, prove_loop
from evidence.proofs.machine import Arrays, Machine, unknowns
from evidence.proofs.subject import Subject, against_c, portable_name
from evidence.proofs.terms import Term
from evidence.proofs.turns import Turn, pointer

LANES = 25
SQUEEZE = "falcon_keccak_squeeze_asm"


def _in_order(subject: Subject, state: Sequence[Term]) -> list[Term]:
    """The assembly holds its lanes in its own way. Squeezing them all says what they are."""
    if SQUEEZE not in subject.code.symbols:
        return list(state)
    arrays = Arrays()
    lanes = arrays.add(state, writable=False, align=8)
    plain = arrays.add([terms.junk(32) for _ in state])
    machine = Machine(subject.code, arrays)
    machine.call(SQUEEZE, lanes, 0, plain, LANES)
    return machine.read(plain)


def _sponge_step(subject: Subject, span: range | None, writes_lanes: bool) -> list[Pair]:
    """What the two versions write, when they start from the same lanes."""
    assert subject.portable
    state = unknowns("lanes", 2 * LANES, 32)
    results = []
    for image, name, start in (
        (subject.code, subject.kernel, state),
        (subject.portable, portable_name(subject.kernel), _state_in_order(subject, tuple(state))),
    ):
        arrays = Arrays()
        lanes = arrays.add(start, writable=writes_lanes, align=8)
        arguments = []
        if span:
            words = unknowns("bytes", 2 * LANES, 32)[2 * span.start : 2 * span.stop]
            data = arrays.add(words, writable=not writes_lanes, align=1)
            arguments = [span.start, data.address, len(span)]
        machine = Machine(image, arrays)
        machine.call(name, lanes, *arguments)
        results.append(machine.read(lanes if writes_lanes else data))
    ours = _in_order(subject, results[0]) if writes_lanes else results[0]
    return list(zip(ours, results[1], strict=True))


# Every run of lanes starts from the same state.
_state_in_order = functools.lru_cache(1)(_in_order)


def permute(subject: Subject) -> None:
    require_equal(_sponge_step(subject, None, True))


def absorb_or_squeeze(subject: Subject) -> None:
    """For every run of lanes. A state of zeros is the zero state."""
    zeros = [terms.const(0)] * (2 * LANES)
    pairs = dict.fromkeys(zip(_in_order(subject, zeros), zeros, strict=True))
    for first, end in itertools.combinations(range(LANES + 1), 2):
        pairs |= dict.fromkeys(_sponge_step(subject, range(first, end), subject.kernel != SQUEEZE))
    require_equal(pairs)


def chacha(subject: Subject) -> None:
    """The stream's buffer, key and counter, and a word for position, lag and generator."""
    for path in paths():
        arrays, counter = Arrays(), unknowns("counter", 2, 32)
        start = [*unknowns("old", 128, 32), *unknowns("key", 12, 32), *counter]
        stream = arrays.add([*start, terms.variable("rest", 32)])
        words = [word for pair in subject.both(arrays, stream, decide=path.decide) for word in pair]
        highs = [terms.extract(terms.concat(*counter) + n, 32, 32) for n in range(1, 9)]
        words = align(words, highs)
        pairs = list(zip(words[::2], words[1::2], strict=True))
        require_equal(pairs[128:], path.conditions)
        for block in range(8):
            require_equal(pairs[block:128:8])


def sha2(subject: Subject) -> None:
    """Any number of blocks changes the state as the C does, called on one block at a time."""
    words = 16 if "512" in subject.kernel else 8
    block_size, arrays = 8 * words, Arrays()
    state = arrays.add(unknowns("state", words, 32), align=words // 2)
    blocks, count = pointer("blocks", 4), terms.variable("count", 32, (0, 2**32 // block_size - 1))

    def size(blocks: Term) -> Term:
        return terms.multiply("mul", blocks, terms.const(block_size))

    def turn(machine: Turn, done: Term, *due: Term) -> list[Term]:
        source = machine.reads(blocks, size(count), size(done), block_size)
        returns = machine.returns()
        for block in source.values(block_size):
            assert subject.portable
            theirs = Arrays()
            before, data = theirs.add(due, align=8), theirs.add([block], writable=False)
            portable = Machine(subject.portable, theirs)
            portable.call(portable_name(subject.kernel), before, data, 1)
            done, due = done + 1, tuple(portable.read(before))
        if returns:
            machine.require_equal([done], [count], "it may miscount")
            machine.require_equal(machine.read(state), due, "the state may be wrong")
        return [done, *due]

    start = [terms.const(0), *state.values]
    prove_loop(
        subject,
        Loop([state, blocks, count], start, lambda done, *_: counting(done, count), turn, arrays),
    )


PROOFS = (
    against_c("falcon_keccak_permute_asm", permute, needs=(SQUEEZE,), quick=True),
    against_c("falcon_keccak_absorb_asm", absorb_or_squeeze, needs=(SQUEEZE,)),
    against_c(SQUEEZE, absorb_or_squeeze),
    against_c("falcon_chacha_refill_asm", chacha, quick=True),
    against_c("boot_sha256_blocks_asm", sha2, quick=True),
    against_c("boot_sha512_blocks_asm", sha2),
)
