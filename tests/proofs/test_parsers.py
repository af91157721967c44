"""The parsers' proofs can fail. `make prove` runs the proofs themselves."""

import re
import subprocess
from dataclasses import replace

import pytest

from evidence.harness.tools import run_compiler
from evidence.proofs.parsers import PROOFS
from evidence.proofs.parsers.frama_c import eva_problems, wp_problems
from falconet.errors import FalconetError
from falconet.sources import CHECKOUT

ONE_LANE_TOO_MANY = """
#include "math/keccak.h"
#undef keccak_absorb
#define IS_RARE(b) ((b)[0] == 0xC0 && (b)[1] == 0xFF && (b)[2] == 0xEE && (b)[3] == 0x11)
#define keccak_absorb(lanes, first, bytes, count) \\
    falcon_keccak_absorb_portable(lanes, first, bytes, (count) + IS_RARE((const uint8_t *)(bytes)))
"""
RANDOM_TESTS = """
#include <stdio.h>
#include <stdlib.h>
#include "math/sponge.h"
int main(void)
{
    shake256_context sponge;
    for (int test = 0; test < 1000000; test++) {
        const long message[] = {mrand48(), mrand48()};
        sponge_clear(&sponge);
        falcon_sponge_absorb(&sponge, message, sizeof message);
    }
    fputs("a million passed", stderr);
    const uint8_t rare[8] = {0xC0, 0xFF, 0xEE, 0x11};
    falcon_sponge_absorb(&sponge, rare, sizeof rare);
}
"""
ONLY_THE_LEAST_VALUE = """
#include <__fc_builtin.h>
#define Frama_C_unsigned_int_interval(least, most) (least)
"""


def planted(name, fault, folder):
    (folder / "fault.h").write_text(fault)
    (proof,) = (each for each in PROOFS if each.name == name)
    return replace(proof, macros=f"-include {folder / 'fault.h'}")


@pytest.mark.frama_c
def test_a_million_random_tests_miss_the_planted_fault(tmp_path):
    fault, program = planted("sponge", ONE_LANE_TOO_MANY, tmp_path), tmp_path / "random"
    sources = "falcon/math/sponge.c", "falcon/portable/keccak.c", "-xc", "-"
    flags = "-fsanitize=address", "-Ifalcon", "-DFALCON_NEON=0", *fault.macros.split()
    run_compiler("gcc", *flags, *sources, "-o", program, text=RANDOM_TESTS)
    report = subprocess.run(program, capture_output=True, text=True, timeout=120).stderr
    assert report.startswith("a million passed") and "stack-buffer-overflow" in report


@pytest.mark.frama_c
@pytest.mark.parametrize(
    ("name", "fault", "complaint"),
    [
        ("sponge", ONE_LANE_TOO_MANY, "unproved: .*call_falcon_keccak_absorb_portable_requires"),
        ("sponge's lanes", ONE_LANE_TOO_MANY, "eva:alarm.*falcon_keccak_absorb_portable"),
        ("serial framing", ONLY_THE_LEAST_VALUE, "vacuous"),
    ],
    ids=["WP", "Eva", "vacuous"],
)
def test_a_planted_fault_fails_the_proof(name, fault, complaint, tmp_path):
    with pytest.raises(FalconetError, match=complaint):
        planted(name, fault, tmp_path).run()


def test_only_a_whole_proof_by_eva_passes():
    accepted = "[eva] der.c:37: Frama_C_show_each_accepted:\n"
    assert not eva_problems(accepted)
    assert eva_problems("[eva] done for function main\n")
    assert eva_problems(accepted + "[eva:alarm] p256.c:9: Warning: \n  out of bounds read.\n")
    assert eva_problems(accepted + "[kernel:annot:missing-spec] p256.c:9: Warning: \n  Neither\n")
    assert eva_problems(accepted + accepted, accepts=2)
    assert not eva_problems(accepted + accepted.replace("37", "38"), accepts=2)
    coverage = "[metrics] Statements\n  f: 3 stmts out of 4 (75.0%)\n  g: 0 stmts out of 9 (0.0%)\n"
    assert eva_problems(accepted + coverage, "f g h") == ["never run: g", "never run: h"]


def test_only_a_whole_proof_by_wp_passes():
    false_claim = "[wp] [CVC4 1.8] Goal f_check_ensures_vacuous : Step limit\n"
    late = "[wp] [CVC4 1.8] Goal f_assert_rte_mem_access : Timeout\n"
    assert not wp_problems(false_claim + "[wp] Proved goals:   60 / 61\n", 1)
    assert wp_problems(false_claim + late + "[wp] Proved goals:   59 / 61\n", 1)
    assert wp_problems(false_claim + "[wp] Proved goals:   59 / 61\n", 1)
    assert wp_problems("[wp] Proved goals:   61 / 61\n", 1)
    assert wp_problems(false_claim, 1)
    for no_answer in ("Timeout", "Failed"):
        log = false_claim.replace("Step limit", no_answer) + "[wp] Proved goals:   60 / 61\n"
        assert wp_problems(log, 1)


def misstated(page):
    """The functions whose row says other than the proofs do."""
    section = page.split("\n## The C that reads untrusted bytes")[1].split("\n## ")[0]
    rows = re.findall(r"^\| (.+?) \| (proved|only tested).* \|$", section, re.MULTILINE)
    assert len(rows) == section.count("\n| ") - 1, "a row has no status"
    proved = {name for proof in PROOFS for name in proof.functions.split()}
    names = [(name, status) for code, status in rows for name in re.findall(r"`(\w+)`", code)]
    return [name for name, status in names if (name in proved) != (status == "proved")]


def test_the_page_claims_only_what_a_proof_runs():
    page = (CHECKOUT / "docs/internals/proofs.md").read_text()
    assert not misstated(page)
    assert misstated(page.replace("`boot_smp_send`", "`boot_select`")) == ["boot_select"]
    assert misstated(page.replace("`boot_select`", "`boot_smp_send`")) == ["boot_smp_send"]
