"""Holds the list in docs/internals/proofs.md to the code's kernels, and to the proofs."""

import re
from collections.abc import Iterable
from pathlib import Path

from evidence.proofs.kernels import (
    binary64,
    fixed,
    hashing,
    integers,
    keygen,
    leaf,
    modular,
    newton,
    poly_soft,
    sampler,
    tree,
    unpacking,
)
from evidence.proofs.subject import BUILDS, PROVED_BUILDS, functions
from falconet.sources import CHECKOUT

PAGE = CHECKOUT / "docs/internals/proofs.md"
FAMILIES = (
    modular,
    unpacking,
    hashing,
    integers,
    fixed,
    tree,
    sampler,
    leaf,
    binary64,
    newton,
    poly_soft,
    keygen,
)
PROOFS = [proof for family in FAMILIES for proof in family.PROOFS]
TESTED = "only tested"
Kernel = tuple[str, str]  # ARITH, and the name. What `fixed` has too counts as its own.


def kernels() -> set[Kernel]:
    """A file that no build here assembles counts as a kernel, so that it cannot slip through."""
    found: dict[tuple[str, str], Kernel] = {}
    for build in (*PROVED_BUILDS, "soft", "fpu"):
        for file, name in functions(build):
            found.setdefault((file, name), (str(BUILDS[build]["ARITH"]), name))
    files = {*CHECKOUT.glob("falcon/asm/*.[Sc]"), *CHECKOUT.glob("boot/*.S")}
    unbuilt = files - {CHECKOUT / file for file, _ in found}
    return {*found.values(), *(("no build", Path(file).name) for file in unbuilt)}


def problems(page: str, in_code: Iterable[Kernel]) -> list[str]:
    due = dict.fromkeys(in_code, TESTED)
    found = []
    for proof in PROOFS:
        for name in (proof.kernel, *proof.covers):
            if ("fixed", name) not in due:
                found.append(f"{name} has a proof, but is not in the code")
            due["fixed", name] = f"proved up to {proof.bound}" if proof.bound else "proved"
    row = r"^\| (`.+`) \| (fixed|soft|fpu) \| (.+?) \| \S.* \|$"
    for names, arith, status in re.findall(row, page, re.MULTILINE):
        for name in re.findall(r"`(\w+)`", names):
            expected = due.pop((arith, name), "no kernel, or is listed twice")
            if status != expected:
                found.append(f"{name} ({arith}) is listed as {status}, but is {expected}")
    return found + [
        f"{name} ({arith}) needs a row in {PAGE.name}: it is {status}"
        for (arith, name), status in sorted(due.items())
    ]
