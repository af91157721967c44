"""Each kind of proof refuses a lost carry that a million random tests miss."""

import dataclasses
import random

import pytest

pytest.importorskip("bitwuzla", reason="`make test-all` installs the prover")

from evidence.harness.planted import added, instructions, patched, thumb
from evidence.harness.tools import run_compiler
from evidence.proofs import listing, solver
from evidence.proofs.crosscheck import NUMBERS, emulator
from evidence.proofs.equality import Refuted
from evidence.proofs.kernels import fixed, modular
from evidence.proofs.machine import RAM, Image
from evidence.proofs.subject import link
from evidence.proofs.terms import Unproved

pytestmark = pytest.mark.slow
PROOFS = {proof.kernel: proof for proof in listing.PROOFS}
MILLION, STACK, DRIVER = 10**6, 0x1000, 0x0900_0000


def results(subject, setup, size, records):
    """Calls the kernel in Unicorn on each record, at r4. The result replaces its last 8 bytes."""
    core = emulator(subject.code, (STACK + len(records) + 0xFFF) & ~0xFFF)
    driver = thumb(
        f"1: {setup}; blx r6; adds r4, #{size}; strd r0, r1, [r4, #-8]; cmp r4, r5; bne 1b"
    )
    core.mem_map(DRIVER, 0x1000)
    core.mem_write(DRIVER, driver)
    start, entry = RAM + STACK, subject.code.symbols[subject.kernel][0]
    core.mem_write(start, records)
    for name, value in {"sp": start, "r4": start, "r5": start + len(records), "r6": entry}.items():
        core.reg_write(NUMBERS[name], value)
    core.emu_start(DRIVER | 1, DRIVER + len(driver))
    return core.mem_read(start, len(records))


def assert_real_but_rare(sound, faulty, setup, witness):
    size = len(witness)
    assert results(sound, setup, size, witness) != results(faulty, setup, size, witness)
    records = random.Random(0).randbytes(size * MILLION)
    missed = results(sound, setup, size, records) == results(faulty, setup, size, records)
    assert missed


def planted(kernel, change):
    sound = PROOFS[kernel].subject("m4")
    return sound, dataclasses.replace(sound, code=Image(patched(sound.code.path, kernel, change)))


def test_the_solver_finds_a_carry_lost_in_rounding():
    kernel = "falcon_soft_from_residual_asm"
    sound, faulty = planted(kernel, instructions(r"adc (.*, lsl #20)", r"add \1"))
    with pytest.raises(Refuted) as refuted:
        PROOFS[kernel].check(faulty)
    witness = refuted.value.inputs["residual"].to_bytes(8, "little")
    assert_real_but_rare(sound, faulty, "ldrd r0, r1, [r4]", witness)


def test_ranges_refuse_a_carry_lost_in_a_norm():
    """At degree 8, the second pair carries only if the first four coefficients are all -2^15."""
    change = instructions(r"smlald (\w+), \w+, (\w+, \w+)", r"smlad \1, \2, \1", slice(1, 2))
    sound, faulty = planted("falcon_squared_norm_asm", change)
    modular.norm(dataclasses.replace(sound, logns=(3,)))
    with pytest.raises(Unproved, match="sum of the squares"):
        modular.norm(dataclasses.replace(faulty, logns=(3,)))
    assert_real_but_rare(sound, faulty, "mov r0, r4; movs r1, #3", b"\x00\x80" * 8)


def test_ranges_refuse_an_ntt_whose_errors_can_add_up():
    """The fraction of 1 is too large by 20 parts in 2^32."""
    proof = PROOFS["falcon_block_ntt_forward_asm"]
    sound = proof.subject("m4")
    code = Image(patched(sound.code.path, "falcon_mod_q_blocks", added(4, 20)))
    with pytest.raises(Unproved, match="may not be the transform"):
        proof.check(dataclasses.replace(sound, code=code))


def test_normal_forms_refuse_a_carry_lost_before_a_merge(tmp_path, monkeypatch):
    """Adds 1 to a number and takes it off again. Without the carry, one number in 2^32 changes."""
    monkeypatch.setattr(solver, "SECONDS", 0.5)
    kernel = "falcon_poly_merge_asm"
    subjects = []
    for add in "adc", "add":
        source = f""".syntax unified; .thumb; .global detour; .thumb_func; detour:
            ldrd r2, r3, [r0]; adds r2, #1; {add} r3, r3, #0; subs r2, #1; sbc r3, r3, #0
            strd r2, r3, [r0]; b.w {kernel}
        """
        run_compiler(
            "arm-none-eabi-as", "-mcpu=cortex-m4", "-o", tmp_path / "detour.o", text=source
        )
        code = link("m4", ["detour"], tmp_path / "detour.o", into=tmp_path / add)
        code.symbols[kernel] = code.symbols["detour"]
        subjects.append(dataclasses.replace(PROOFS[kernel].subject("m4"), code=code))
    sound, faulty = subjects
    fixed.split_or_merge(sound, (2,))
    with pytest.raises(Unproved):
        fixed.split_or_merge(faulty, (2,))
    assert_real_but_rare(sound, faulty, "mov r0, r4; movs r1, #2", b"\xff" * 56)


def test_induction_refuses_a_count_that_loses_its_high_half():
    kernel = "falcon_dot_product_asm"
    sound, faulty = planted(kernel, instructions(r"cmp (\w+), #0", r"lsls r3, \1, #16"))
    with pytest.raises(Refuted):
        PROOFS[kernel].check(faulty)
    square = "mov r0, r4; mov r1, r4"
    long, witness = f"{square}; mov r2, #0x10000; adds r2, #1", b"\x01" * 4 * 0x10001
    assert results(sound, long, len(witness), witness) != results(
        faulty, long, len(witness), witness
    )
    short, records = (
        f"{square}; ldrb r2, [r4]; lsrs r2, #4; adds r2, #1",
        random.Random(0).randbytes(64 * MILLION),
    )
    missed = results(sound, short, 64, records) == results(faulty, short, 64, records)
    assert missed
