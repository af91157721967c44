"""The page lists every kernel, and claims no more than is proved."""

import dataclasses

import pytest

pytest.importorskip("bitwuzla", reason="`make test-all` installs the prover")

from evidence.boot.build import key_files
from evidence.harness.build import firmware
from evidence.proofs import listing
from evidence.proofs.machine import Image
from evidence.proofs.subject import built, functions, machine_code, to_prove
from falconet.boards import USUAL

pytestmark = pytest.mark.slow
PAGE = listing.PAGE.read_text()


def test_the_page_is_the_codes():
    assert listing.problems(PAGE, listing.kernels()) == []


def test_a_new_kernel_needs_a_row():
    (problem,) = listing.problems(PAGE, {*listing.kernels(), ("fixed", "falcon_new_asm")})
    assert "falcon_new_asm (fixed) needs a row" in problem


def test_the_page_cannot_claim_more():
    assert listing.problems(PAGE.replace("| only tested |", "| proved |"), listing.kernels())


def test_the_page_cannot_leave_out_a_bound(monkeypatch):
    first, *rest = listing.PROOFS
    monkeypatch.setattr(listing, "PROOFS", [dataclasses.replace(first, bound="degree 8"), *rest])
    (problem,) = listing.problems(PAGE, listing.kernels())
    assert "but is proved up to degree 8" in problem


@pytest.mark.parametrize(("core", "degree"), [("m4", 512), ("m7", 1024)])
def test_a_bootloader_holds_only_kernels_of_a_proved_build(core, degree):
    elf = firmware(USUAL[core], "fixed", "bootloader", BOOT_KEYS=key_files(degree, 0))
    build, linked = f"{core}-size-{degree}", Image(elf).symbols.keys()
    kernels = {(file, name) for file, name in functions(build) if name in linked}
    assert {name for _, name in kernels} == {name for name in linked if name.endswith("_asm")}
    assert len(kernels) >= 5
    for source, _ in kernels:
        proved = machine_code(built(build, "kernels.txt").parent, source)
        assert machine_code(elf.parent / "boot", source) == proved


def test_a_degree_that_changes_a_kernel_has_it_proved_again():
    assert "falcon_block_ntt_forward_asm" in to_prove("m4-size-512")
    assert to_prove("m4-size-512") < to_prove("m4-size")


@pytest.mark.parametrize(("build", "proved"), [("soft", "m4"), ("fpu", "m7")])
def test_the_arithmetic_changes_no_kernel_that_it_shares_with_fixed(build, proved):
    shared = {source for source, _ in functions(build) & functions(proved)}
    assert len(shared) > 10
    for source in shared:
        ours, theirs = (built(each, "kernels.txt").parent for each in (build, proved))
        assert machine_code(ours, source) == machine_code(theirs, source)
