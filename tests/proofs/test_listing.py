"""The page lists every kernel, and claims no more than is proved."""

import dataclasses

import pytest

pytest.importorskip("bitwuzla", reason="`make test-all` installs the prover")

from evidence.proofs import listing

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
