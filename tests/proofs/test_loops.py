"""A proof by induction refuses each way in which a loop can go wrong."""

import pytest

pytest.importorskip("bitwuzla", reason="`make test-all` installs the prover")

from evidence.harness.planted import instructions
from evidence.proofs.terms import Unproved
from support.proofs import PROOFS, planted

pytestmark = pytest.mark.slow
UNPACK, SIFT, SHA = (
    "falcon_unpack_compressed_asm",
    "falcon_sift_samples_asm",
    "boot_sha256_blocks_asm",
)


@pytest.mark.parametrize(
    ("kernel", "pattern", "replacement", "message"),
    [
        (UNPACK, r"subs (\w+), #4", r"subs \1, #3", "may leave its array"),
        (UNPACK, r"rsb (\w+, \w+), #0x20", r"rsb \1, #33", "may accept a malformed"),
        (UNPACK, r"cmp (\w+), #0xf", r"cmp \1, #14", "may refuse a valid"),
        (SIFT, r"movw (\w+), #0x3001", r"movw \1, #0x3002", "coefficient may be wrong"),
        (SIFT, r"adds (\w+), #4", r"adds \1, #3", "miscount|may leave its array"),
        (SIFT, r"ldr.* (\w+), \[(\w+), #4\]", r"ldrd \1, r5, [\2]", "not aligned"),
        (SHA, r"str (\w+, \[sp, #0x208\])", r"ldr \1", "does not use whole values|too far off"),
        (SHA, r"subs (\w+), #1", r"subs \1, #2", "miscount|may leave its array"),
    ],
)
def test_a_planted_fault_is_refused(kernel, pattern, replacement, message):
    _, faulty = planted(kernel, instructions(pattern, replacement))
    with pytest.raises(Unproved, match=message):
        PROOFS[kernel].check(faulty)
