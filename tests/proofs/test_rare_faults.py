"""Each kind of proof refuses a lost carry that a million random tests miss."""

import dataclasses

import pytest

pytest.importorskip("bitwuzla", reason="`make test-all` installs the prover")

from evidence.harness.planted import added, instructions
from evidence.proofs import solver
from evidence.proofs.equality import Refuted
from evidence.proofs.kernels import fixed, modular
from evidence.proofs.terms import Unproved
from support.proofs import PROOFS, assert_rare, assert_real, assert_real_but_rare, detoured, planted

pytestmark = pytest.mark.slow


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
    kernel = "falcon_block_ntt_forward_asm"
    _, faulty = planted(kernel, added(4, 20), "falcon_mod_q_blocks")
    with pytest.raises(Unproved, match="may not be the transform"):
        PROOFS[kernel].check(faulty)


def test_normal_forms_refuse_a_carry_lost_before_a_merge(tmp_path, monkeypatch):
    """Adds 1 to a number and takes it off again. Without the carry, one number in 2^32 changes."""
    monkeypatch.setattr(solver, "SECONDS", 0.5)
    kernel = "falcon_poly_merge_asm"
    subjects = []
    for add in "adc", "add":
        source = f"""ldrd r2, r3, [r0]; adds r2, #1; {add} r3, r3, #0; subs r2, #1; sbc r3, r3, #0
            strd r2, r3, [r0]; b.w {kernel}"""
        subjects.append(detoured(kernel, source, tmp_path / add))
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
    assert_real(sound, faulty, f"{square}; mov r2, #0x10000; adds r2, #1", b"\x01" * 4 * 0x10001)
    assert_rare(sound, faulty, f"{square}; ldrb r2, [r4]; lsrs r2, #4; adds r2, #1", 64)
