"""The proofs of soft binary64 refuse faults in its machine code."""

import random

import pytest

pytest.importorskip("bitwuzla", reason="`make test-all` installs the prover")

from evidence.harness.planted import instructions
from evidence.proofs import error_bounds, terms
from evidence.proofs.equality import Refuted
from evidence.proofs.kernels import poly_soft
from evidence.proofs.terms import Unproved, extract, variable
from support.proofs import PROOFS, assert_real_but_rare, planted

pytestmark = pytest.mark.slow
LOAD_OPERANDS = "ldm r4, {r0-r3}"


def encoded(*numbers):
    return b"".join(number.to_bytes(8, "little") for number in numbers)


def test_a_sum_beside_a_difference_may_not_lose_the_carry_of_its_rounding():
    kernel = "falcon_soft_add_sub_asm"
    change = instructions(r"adc (.*, lsl #20)", r"add \1")
    sound, faulty = planted(kernel, change, "falcon_bare_add_sub")
    with pytest.raises(Refuted):
        PROOFS[kernel].check(faulty)
    setup = f"movw r0, #0x800; movt r0, #0x2000; mov sp, r0; str r4, [sp]; {LOAD_OPERANDS}"
    assert_real_but_rare(sound, faulty, setup, encoded(0x3FF00000FFFFFFFF, 0x3CA8 << 48, 0))


@pytest.mark.parametrize(
    ("routine", "change", "complaint"),
    [
        ("falcon_bare_mul_add", instructions(r"it mi", "it pl"), "wrong for"),
        ("falcon_bare_mul", instructions(r"(adcs|sbcs) r3, (.*)", r"\1 r7, \2"), "not keep r7"),
    ],
)
def test_a_bare_routine_is_held_to_its_contract(routine, change, complaint):
    _, faulty = planted(routine, change)
    with pytest.raises(Unproved, match=complaint):
        PROOFS[routine].check(faulty)


def test_a_split_may_not_lower_the_exponent_of_zero():
    kernel = "falcon_poly_split_soft"
    sound, faulty = planted(kernel, instructions("it ne"))
    with pytest.raises(Refuted):
        poly_soft.transform(faulty, (2,))
    assert_real_but_rare(sound, faulty, "mov r0, r4; movs r1, #2", bytes(40))


@pytest.mark.parametrize(
    ("routine", "change"),
    [
        ("falcon_bare_turn", instructions(r"eor (\w+, \w+), #0x80000000")),
        ("falcon_bare_turn", instructions(r"ldr r8, \[sp, #8\]")),
        ("falcon_poly_fft_soft", instructions(r"bhs .*")),
    ],
    ids=["a lost sign", "a register that a call changes", "the wrong quadrant"],
)
def test_a_merge_must_do_the_operations_of_its_c(routine, change):
    sound, faulty = planted("falcon_poly_merge_soft", change, routine)
    poly_soft.transform(sound, (4,))
    with pytest.raises(Unproved):
        poly_soft.transform(faulty, (4,))


def test_error_bounds_refuse_a_first_estimate_that_is_a_little_worse():
    """Three of Newton's steps then fall short only for radicands just below a power of 4."""
    kernel = "falcon_soft_sqrt_asm"
    sound, faulty = planted(kernel, instructions(r"movt (\w+), #0xaaee", r"movt \1, #0xacc0"))
    with pytest.raises(Unproved, match="the error may be too large"):
        PROOFS[kernel].check(faulty)
    positive_and_normal = "ldm r4, {r0, r1}; bfc r1, #29, #3; orr r1, r1, #0x40000000"
    assert_real_but_rare(sound, faulty, positive_and_normal, encoded(0x400FFF03C476797A))


def test_a_division_may_not_lose_the_borrow_of_its_last_correction():
    kernel = "falcon_soft_div_asm"
    _, faulty = planted(kernel, instructions("sbcs r1, r3", "subs r1, r1, r3"))
    with pytest.raises(Refuted):
        PROOFS[kernel].check(faulty)


def test_error_bounds_hold_every_value(monkeypatch):
    monkeypatch.setattr(error_bounds, "MOST_MONOMIALS", 3)
    chance = random.Random(0)
    for _ in range(300):
        starts = {name: chance.getrandbits(31) for name in "ab"}
        a, b = (variable(n, 32, (at, at + chance.choice([0, 3, 99]))) for n, at in starts.items())
        words = [a, b, terms.const(chance.getrandbits(32))]
        for _ in range(6):
            x, y = chance.choices(words, k=2)
            part = extract(terms.multiply("umul", x, y), chance.choice([0, 30, 32, 32]), 32)
            words.append(chance.choice([x + y, x - y, ~x, terms.shift("shl", x, 1), part, part]))
        expansion = error_bounds.Expansion(a, *a.data[1:])
        bounds = {word: error_bounds._bounds(expansion.value(word)) for word in words}
        for _ in range(8):
            inputs = {each: terms.sample(each, chance) for each in (a, b)}
            values = terms.evaluate(terms.ordered(words), inputs)
            assert all(least <= values[word] <= most for word, (least, most) in bounds.items())
