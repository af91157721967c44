"""The proofs of the leaves, the tree and key generation refuse planted faults."""

import pytest

pytest.importorskip("bitwuzla", reason="`make test-all` installs the prover")

from evidence.harness.planted import instructions
from evidence.proofs import solver
from evidence.proofs.kernels import leaf, tree
from evidence.proofs.terms import Unproved
from support.proofs import PROOFS, detoured, planted

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _short_questions(monkeypatch):
    monkeypatch.setattr(solver, "SECONDS", 0.5)


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        # These two show only for a centre within 2^-32 below an integer: one in 2^32.
        (r"and (r\d), (r\d), r\d", r"mov \1, \2", "wrong for|no answer"),
        (r"adc (\w+, \w+), #0", r"mov \1", "wrong for|no answer"),
        (r"add (r1, \w+), #0x20", r"add \1, #0x28", "gaussian"),
        (r"bl #\w+", "", "as many samples"),
        (r"push \{(.*), lr\}", r"push {\1, ip, lr}", "not aligned"),
    ],
)
def test_a_faulty_leaf_is_refused(pattern, replacement, message):
    sound, faulty = planted("falcon_sample_leaf_asm", instructions(pattern, replacement))
    leaf.sample_leaf(sound, [2])
    with pytest.raises(Unproved, match=message):
        leaf.sample_leaf(faulty, [2])


def test_a_leaf_may_not_count_on_the_sampler_to_keep_r1():
    _, faulty = planted(
        "falcon_sample_leaf_asm", instructions(r"add r1, \w+, #0x20", "", slice(1, 2))
    )
    with pytest.raises(Unproved, match="gaussian"):
        leaf.sample_leaf(faulty, [2])


def test_a_walk_that_is_wrong_only_at_large_degrees_is_refused():
    """The bytes in half of a node are cut to nine bits, which are enough up to degree 64."""
    change = r"lsr (\w+), \1, #1", r"ubfx \1, \1, #1, #8"
    sound, faulty = planted("falcon_tree_advance_asm", instructions(*change))
    tree.advance_from(faulty, 6, 0, 16)
    tree.advance_from(sound, 7, 0, 32)
    with pytest.raises(Unproved, match="same steps"):
        tree.advance_from(faulty, 7, 0, 32)


@pytest.mark.parametrize(
    ("kernel", "pattern", "replacement", "last"),
    [
        ("falcon_transform_pair_asm", r"asr (\w+, \w+), #0x1c", r"lsr \1, #0x1c", False),
        ("falcon_transform_triple_asm", r"smlal (.*)", r"umlal \1", True),
        ("falcon_add_scaled_asm", r"umaal (.*)", r"umlal \1", True),
        # This shows for about one draw in 2^32.
        ("falcon_known_answer_draw_asm", r"sbcs (lr, .*)", r"subs \1", False),
    ],
)
def test_a_faulty_kernel_of_key_generation_is_refused(kernel, pattern, replacement, last):
    _, faulty = planted(
        kernel, instructions(pattern, replacement, slice(-1, None) if last else slice(1))
    )
    with pytest.raises(Unproved, match=r"wrong for|no answer"):
        PROOFS[kernel].check(faulty)


@pytest.mark.parametrize(
    "change",
    [
        (r"eor (\w+, \w+), #1", r"mov \1"),  # the other child
        (r"adcs (r\d), (r\d)", r"adds \1, \1, \2"),
        (r"str (\w+), \[(\w+)\], #-8", r"str \1, [\2]"),
    ],
)
def test_a_faulty_ldl_is_refused(change):
    sound, faulty = planted("falcon_tree_ldl_asm", instructions(*change))
    tree.ldl(sound, [3])
    with pytest.raises(Unproved):
        tree.ldl(faulty, [3])


def test_a_range_that_the_levels_do_not_keep_is_no_pass(monkeypatch):
    monkeypatch.setattr(tree, "LDL_LEAST", 2**23)
    with pytest.raises(Unproved, match="may be empty"):
        tree.ldl(PROOFS["falcon_tree_ldl_asm"].subject("m4"), [5])


def test_ldl_may_not_count_on_the_range_of_its_own_results(tmp_path):
    """For entries of 1, a result is just below 1. The detour then changes the weight."""
    kernel = "falcon_poly_ldl_asm"
    source = f"""push {{r4-r6, lr}}; mov r4, r0; mov r5, r1; bl {kernel}
        ldr r0, [r4, #20]; ldr r1, [r5]; subs r0, #1; add r1, r1, r0, lsr #31; str r1, [r5]
        pop {{r4-r6, pc}}"""
    faulty = detoured(kernel, source, tmp_path / "detour")
    with pytest.raises(Unproved, match="need not be in range"):
        tree.ldl(faulty, [2])
