"""The builds that are proved, and one kernel of a build beside its portable version."""

import functools
import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from evidence.harness.tools import run_tool
from evidence.proofs.machine import Array, Decide, Image, Machine, no_forks
from evidence.proofs.terms import Term
from falconet import make
from falconet.boards import USUAL
from falconet.sources import CHECKOUT

FOLDER = Path("build/proofs")
LOGNS = {"all": (9, 10), "512": (9,), "1024": (10,)}
# They are named m4, m7-size, m4-512, m7-size-1024 and so on. A bootloader is like the last.
PROVED_BUILDS: dict[str, dict[str, object]] = {
    "-".join(word for word in (core, aim, degree) if word not in ("speed", "all")): {
        "BOARD": USUAL[core],
        "ARITH": "fixed",
        "OPT": aim,
        "DEGREE": degree,
    }
    for degree, aim, core in itertools.product(LOGNS, ("speed", "size"), ("m4", "m7"))
}
BUILDS: dict[str, dict[str, object]] = {
    **PROVED_BUILDS,
    "soft": {"BOARD": USUAL["m4"], "ARITH": "soft"},
    "fpu": {"BOARD": USUAL["m7"], "ARITH": "fpu"},
    "portable": {"BOARD": USUAL["m4"], "ARITH": "fixed", "ASM": 0, "FLOAT_ABI": "soft"},
    "portable-soft": {"BOARD": USUAL["m4"], "ARITH": "soft", "ASM": 0, "FLOAT_ABI": "soft"},
}


@functools.cache
def built(build: str, name: str) -> Path:
    """A file that mk/prove.mk knows how to make."""
    return make.build(FOLDER / build, FOLDER / build / name, **BUILDS[build]) / name


def functions(build: str) -> set[tuple[str, str]]:
    """The source file and the name of each function that a build has in assembly."""
    return set(re.findall(r"/obj/(\S+)\.o:\w+ T (\w+)", built(build, "kernels.txt").read_text()))


def machine_code(folder: Path, source: str) -> list[bytes]:
    """What the build in this folder has assembled from a source file."""
    with (folder / f"obj/{source}.o").open("rb") as file:
        sections = ELFFile(file).iter_sections("SHT_PROGBITS")
        return [each.data() for each in sections if each["sh_flags"] & SH_FLAGS.SHF_ALLOC]


@functools.cache
def to_prove(build: str) -> set[str]:
    """Its kernels; or, in a build for one degree, those whose code the degree changes."""
    general = build.removesuffix(f"-{BUILDS[build]['DEGREE']}")
    ours, theirs = (built(each, "kernels.txt").parent for each in (build, general))
    return {
        name
        for source, name in functions(build)
        if build == general or machine_code(ours, source) != machine_code(theirs, source)
    }


def link(
    build: str, symbols: Sequence[str], *further: str | Path, into: Path | None = None
) -> Image:
    """These symbols and what they need, so that no change to other code alters the image."""
    output = into or CHECKOUT / FOLDER / build / f"{symbols[0]}.elf"
    options = ["--gc-sections", "--strip-debug", "--nmagic", "-Ttext=0x08000000", "-e", symbols[0]]
    options += [f"--require-defined={symbol}" for symbol in symbols]
    inputs = built(build, "kernels.o"), *further
    run_tool(f"{symbols[0]} did not link", "arm-none-eabi-ld", *options, *inputs, "-o", output)
    return Image(output)


def portable_name(kernel: str) -> str:
    return re.sub(r"_(asm|soft)$", "_portable", kernel)


@dataclass(frozen=True)
class Subject:
    kernel: str
    code: Image
    portable: Image | None = None
    logns: tuple[int, ...] = LOGNS["all"]

    def twins(
        self, arrays: Sequence[Array], decide: Decide = no_forks
    ) -> list[tuple[Machine, str]]:
        """A machine and a name to call, for the kernel and for its portable version."""
        assert self.portable
        return [
            (Machine(self.code, arrays, decide), self.kernel),
            (Machine(self.portable, arrays, decide), portable_name(self.kernel)),
        ]

    def both(
        self,
        arrays: Sequence[Array],
        *arguments: Term | Array | int,
        tables: Sequence[str] = (),
        decide: Decide = no_forks,
    ) -> list[tuple[Term, Term]]:
        """What each version leaves in the writable arrays, for any content of these tables."""
        results = []
        for machine, name in self.twins(arrays, decide):
            for table in tables:
                machine.generalise(table)
            machine.call(name, *arguments)
            results.append([value for a in arrays if a.writable for value in machine.read(a)])
        return list(zip(*results, strict=True))


@dataclass(frozen=True)
class Proof:
    kernel: str
    check: Callable[[Subject], None]
    against_portable: bool = False
    needs: tuple[str, ...] = ()  # further symbols that the check uses
    covers: tuple[str, ...] = ()  # inner routines that this proof runs whole
    bound: str = ""  # if it stops short of the contract, in the page's words
    quick: bool = False  # CI runs it, on the M4's build

    def subject(self, build: str) -> Subject:
        in_c = "portable-soft" if self.kernel.endswith("_soft") else "portable"
        portable = link(in_c, [portable_name(self.kernel)]) if self.against_portable else None
        # A build may lack a helper kernel; a check that cannot do without one then fails.
        in_build = {name for _, name in functions(build)}
        needs = [name for name in self.needs if name in in_build or not name.endswith("_asm")]
        code = link(build, [self.kernel, *needs])
        return Subject(self.kernel, code, portable, LOGNS[str(BUILDS[build]["DEGREE"])])


against_c = functools.partial(Proof, against_portable=True)
