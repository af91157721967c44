"""A leaf of the tree in fixed point, against the compiled portable C, for any sampler."""

from collections.abc import Sequence

from evidence.proofs import terms
from evidence.proofs.equality import require_equal
from evidence.proofs.machine import Arrays, Machine, unknowns
from evidence.proofs.subject import Subject, against_c
from evidence.proofs.terms import Term, Unproved, const

Q = 12289
# In words. With another layout, the C would take an address from an unknown, and be refused.
STATE, HALF_DEGREE, GAUSSIAN = 14, 7, 6


def _run(machine: Machine, name: str, arrays: Arrays) -> list[Term]:
    """All that the sampler is given, and then all that the call leaves in its arrays."""
    given: list[Term] = []

    def draw() -> None:
        stream, gaussian = machine.register("r0"), machine.register("r1")
        if machine.register("sp").data % 8:
            raise Unproved("the stack is not aligned at the sampler's call")
        if gaussian is not const(arrays[0].address + 4 * (STATE - GAUSSIAN)):
            raise Unproved("the sampler is not given the leaf's gaussian")
        given.extend([stream, *terms.split(machine.memory.load(gaussian.data, 4 * GAUSSIAN), 32)])
        machine.clobber()
        machine.state["r0"] = terms.variable(f"step after {len(given)} words", 32)

    machine.stand_in(name.replace("sample_leaf", "sampler_draw"), draw)
    machine.call(name, *arrays)
    return given + [value for array in arrays for value in machine.read(array)]


def sample_leaf(subject: Subject, logns: Sequence[int] = range(1, 11)) -> None:
    """For any state, unit and steps. The stream is an unknown, so only the sampler can reach it."""
    for half in (1 << (logn - 1) for logn in logns):
        arrays, state = Arrays(), unknowns("state", STATE, 32)
        state[HALF_DEGREE] = const(half)
        arrays.add(state, align=8)
        arrays.add(unknowns("value", 4, 32), align=8)
        arrays.add(unknowns("target", half + 1, 16, (-(Q // 2), Q // 2)), align=2)
        ours, theirs = (_run(*twin, arrays) for twin in subject.twins(arrays))
        if len(ours) != len(theirs):
            raise Unproved("the two versions do not draw as many samples")
        require_equal(zip(ours, theirs, strict=True))


PROOFS = (against_c("falcon_sample_leaf_asm", sample_leaf, quick=True),)
