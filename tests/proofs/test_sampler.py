"""The sampler's proof refuses faults that are far too rare for random tests."""

import struct

import pytest

pytest.importorskip("bitwuzla", reason="`make test-all` installs the prover")

from evidence.harness.planted import added, instructions
from evidence.proofs.crosscheck import NUMBERS
from evidence.proofs.kernels import sampler
from evidence.proofs.machine import RAM
from evidence.proofs.terms import Unproved
from support.proofs import planted, run

pytestmark = pytest.mark.slow
(PROOF,) = sampler.PROOFS
OPERANDS = "falcon_sampler_operands"
GAUSSIAN, STREAM = RAM + 0x800, RAM + 0x900


def drawn(subject, buffer):
    """One sample in Unicorn, around 0 and of width 1.6, from a buffer that begins like this."""
    gaussian = struct.pack("<3Q", 0, 5 << 61, 3 << 62).ljust(STREAM - GAUSSIAN, b"\0")
    memory, symbols = bytes(GAUSSIAN - RAM) + gaussian + buffer, subject.code.symbols
    registers = {"sp": GAUSSIAN, "r4": STREAM, "r5": GAUSSIAN}
    registers |= {"r6": symbols[sampler.COPY][0], "r7": symbols[PROOF.kernel][0]}
    source = "mov r0, r4; blx r6; mov r0, r4; mov r1, r5; blx r7"
    return run(subject, source, memory, registers).reg_read(NUMBERS["r0"])


def test_a_tail_probability_too_large_by_one_part_in_2_to_the_72():
    sound, faulty = planted(PROOF.kernel, added(0, 1), OPERANDS)
    with pytest.raises(Unproved, match="deviations"):
        PROOF.check(faulty)
    first_tail = sound.portable.read(sound.portable.symbols["falcon_sampler_constants"][0], 9)
    assert (drawn(sound, first_tail + b"\1"), drawn(faulty, first_tail + b"\1")) == (1, 2)


def test_a_borrow_lost_in_the_threshold():
    """Taking 1 from twice the exponential borrows once in 2^31."""
    change = instructions(r"sbc (\w+), \1, #0")
    with pytest.raises(Unproved, match="threshold"):
        PROOF.check(planted(PROOF.kernel, change)[1])


def test_a_loop_that_gives_up_one_iteration_early():
    """About one sample in 2^255 would show it."""
    change = instructions(r"mov (\w+), #0x100", r"mov.w \1, #0xff")
    with pytest.raises(Unproved, match="count of iterations"):
        PROOF.check(planted(PROOF.kernel, change)[1])
