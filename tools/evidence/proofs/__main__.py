"""`make prove`: runs each proof on each build, unless that very code has passed that very proof."""

import ast
import functools
import gc
import hashlib
import itertools
import multiprocessing
import os
import re
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path

import click

from evidence.proofs import listing, parsers, terms
from evidence.proofs.crosscheck import crosscheck
from evidence.proofs.subject import FOLDER, PROVED_BUILDS, Proof, Subject, to_prove
from falconet.bench.jobs import CORES
from falconet.errors import FalconetError
from falconet.sources import CHECKOUT

PASSED = CHECKOUT / FOLDER / "passed"


def _prover() -> str:
    """All that a verdict depends on besides the machine code. Comments and layout do not count."""
    folder = Path(__file__).parent
    sources = sorted([*folder.glob("*.py"), *folder.glob("kernels/*.py")])
    texts = [ast.dump(ast.parse(each.read_text())) for each in sources]
    return repr([*texts, *map(version, ("pypcode", "bitwuzla", "unicorn", "capstone", "numpy"))])


# It is read now, so that a pass is never filed under a prover that was edited meanwhile.
PROVER = _prover()


def _records(proof: Proof, subject: Subject) -> list[Path]:
    """One for each degree."""
    digest = hashlib.sha256((PROVER + proof.kernel).encode())
    for image in filter(None, (subject.code, subject.portable)):
        digest.update(image.digest.digest())
    return [PASSED / f"{digest.hexdigest()}-{logn}" for logn in subject.logns]


def _unless_recorded(records: list[Path], run: Callable[[], None]) -> str:
    if all(record.exists() for record in records):
        return "proved before"
    start = sum(os.times()[:4])
    run()
    PASSED.mkdir(parents=True, exist_ok=True)
    for record in records:
        record.touch()
    return f"proved in {sum(os.times()[:4]) - start:.1f} s"


def prove(proof: Proof, build: str) -> str:
    subject = proof.subject(build)

    def run() -> None:
        try:
            proof.check(subject)
            for name in proof.kernel, *proof.covers:
                subject.code.require_all_run(name)
            for image in filter(None, (subject.code, subject.portable)):
                crosscheck(image)
        finally:
            terms.forget()
            gc.collect()

    return _unless_recorded(_records(proof, subject), run)


def prove_parser(proof: parsers.Proof) -> str:
    return _unless_recorded([PASSED / hashlib.sha256(proof.inputs()).hexdigest()], proof.run)


def _attempt(jobs: dict[str, Callable[[], str]]) -> list[str]:
    """Prints each verdict, and returns the failures."""
    gc.disable()  # it would walk millions of terms again and again
    failures = []
    for name, job in jobs.items():
        try:
            verdict = job()
        except FalconetError as error:
            verdict = f"NOT PROVED: {error}"
            failures.append(f"{name} is not proved")
        click.echo(f"{name:50} {verdict}")  # one write, so that the workers' lines stay apart
    return failures


@click.command()
@click.option("--quick", is_flag=True, help="Only the proofs that CI runs.")
@click.option("--build", "builds", multiple=True, type=click.Choice(list(PROVED_BUILDS)))
@click.argument("pattern", default="")
def main(quick: bool, builds: Sequence[str], pattern: str) -> None:
    """Proves the kernels and parsers whose names match PATTERN, or all of them."""
    failures = [] if pattern else listing.problems(listing.PAGE.read_text(), listing.kernels())
    in_c = [] if builds else [each for each in parsers.PROOFS if each.quick or not quick]
    builds = builds or list(PROVED_BUILDS)[: 1 if quick else None]
    groups: list[dict[str, Callable[[], str]]] = [
        {parser.name: functools.partial(prove_parser, parser)}
        for parser in in_c
        if re.search(pattern, parser.name)
    ]
    # One process takes all builds of a kernel, since they have most of their questions in common.
    groups += [
        {
            f"{proof.kernel} ({build})": functools.partial(prove, proof, build)
            for build in builds
            if proof.kernel in to_prove(build)
        }
        for proof in listing.PROOFS
        if re.search(pattern, proof.kernel) and (proof.quick or not quick)
    ]
    if not any(groups):
        raise FalconetError(f"no kernel or parser with a proof matches {pattern!r}")
    with ProcessPoolExecutor(CORES, multiprocessing.get_context("fork")) as pool:
        failures += itertools.chain(*pool.map(_attempt, groups))
    if failures:
        raise FalconetError("\n".join(failures))


if __name__ == "__main__":
    try:
        main()
    except (FalconetError, re.error) as problem:
        sys.exit(str(problem))
