"""Runs Frama-C on a harness of this folder, and accepts nothing short of a whole proof."""

import functools
import os
import re
import subprocess
from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from evidence.harness.tools import run_tool
from falconet.errors import FalconetError
from falconet.sources import CHECKOUT

HARNESSES = Path(__file__).parent.relative_to(CHECKOUT)
WHY3_CONFIG = CHECKOUT / "build/why3.conf"
SECONDS = (
    3600  # only against a hang: CVC4 gives up after a number of steps, however busy the machine
)

# Little-endian, with int, long and pointers of 32 bits.
KERNEL = """-machdep gcc_x86_32 -c11 -no-autoload-plugins
    -load-module eva,scope,inout,from,metrics,wp,rtegen"""
EVA = """-eva -eva-no-print -eva-msg-key=-initial-state,-summary -metrics-eva-cover
    -eva-no-alloc-returns-null -eva-alloc-builtin fresh -eva-split-return auto"""
# Without -no-collapse-call-cast, WP misses that `T x = f()` initialises x.
WP = f"""-wp -wp-model Typed+cast -no-collapse-call-cast -wp-no-pruning -wp-cache none -wp-par 1
    -wp-prover cvc4 -wp-steps 600000 -wp-timeout {SECONDS}"""
# WP knows a function pointer from the `calls` comment, which it proves.
RUN_TIME_ERRORS = "-wp-rte -rte-initialized @all -rte-no-pointer-call"
HARMLESS = re.compile(
    r"Clobber list|two contracts|no \\from part|no 'assigns \\result \\from"
    r"|implicit-conv-void-ptr|no effects in function scrubbed"
)


@functools.cache
def _find_provers() -> None:
    WHY3_CONFIG.parent.mkdir(exist_ok=True)
    run_tool("Why3 found no prover", "why3", "config", "detect", f"--config={WHY3_CONFIG}")


def eva_problems(log: str, functions: str = "", accepts: int = 1) -> list[str]:
    """Every warning counts: an alarm is one, and so is a call of a function with no body."""
    messages = [" ".join(each.split()) for each in re.split(r"\n(?=\[)", log)]
    problems = [each for each in messages if "Warning" in each and not HARMLESS.search(each)]
    if (found := len({each for each in messages if "show_each_accepted" in each})) != accepts:
        problems.append(f"vacuous: {found} of {accepts} kinds of input are accepted")
    reached = re.findall(r"(\w+): [1-9]\d* stmts out of", log)
    return problems + [f"never run: {each}" for each in functions.split() if each not in reached]


def wp_problems(log: str, false_claims: int) -> list[str]:
    """Each harness also makes false claims, named `vacuous`. Exactly those must stay unproved."""
    unproved = re.findall(r"Goal (\w+) : (?!Valid)", log)
    refused = re.findall(r"Goal ((\w+_vacuous)(?:_part\d+)?) : (?:Unknown|Step limit)", log)
    problems = [f"unproved: {goal}" for goal in unproved if goal not in dict(refused)]
    count = re.search(r"Proved goals: +(\d+) / (\d+)", log)
    if not count or int(count[2]) - int(count[1]) != len(unproved):
        problems.append("WP did not give a verdict on every goal")
    if len({claim for _, claim in refused}) != false_claims:
        problems.append("vacuous: a false claim was proved")
    return problems


def _for_each(option: str, names: str) -> str:
    return f"{option} {','.join(names.split())}" if names else ""


@dataclass(frozen=True)
class Proof(ABC):
    name: str
    harness: str
    functions: str  # those that it proves. The page may list no others.
    _: KW_ONLY
    options: str = ""
    macros: str = ""  # arguments for the preprocessor
    quick: bool = False

    @abstractmethod
    def problems(self) -> list[str]: ...

    def _run(self, *options: str) -> str:
        macros = f"-U__linux__ -Iboot -Ifalcon {'-DWP' * isinstance(self, Wp)} {self.macros}"
        command = ["frama-c", f"-cpp-extra-args={macros}", f"{HARNESSES / self.harness}.c"]
        try:
            done = subprocess.run(
                [*command, *KERNEL.split(), *options],
                cwd=CHECKOUT,
                env={**os.environ, "WHY3CONFIG": str(WHY3_CONFIG), "PWD": str(CHECKOUT)},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                timeout=SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise FalconetError(f"no verdict after {SECONDS} seconds") from None
        if done.returncode != 0:
            raise FalconetError(f"Frama-C failed:\n{done.stdout[-2000:]}")
        return done.stdout

    def inputs(self) -> bytes:
        """All that the verdict depends on. Comments and layout of the C do not count."""
        program = self._run("-kernel-verbose=0", "-print")
        program = re.sub(r"^\[kernel.*\n(  .*\n)*", "", program, flags=re.MULTILINE)
        return repr([self, self._run("-version"), program, Path(__file__).read_text()]).encode()

    def run(self) -> None:
        if problems := self.problems():
            raise FalconetError("\n".join(problems))


@dataclass(frozen=True, kw_only=True)
class Eva(Proof):
    given: str = ""  # functions that their contracts stand for
    accepts: int = 1  # how many different ACCEPTED(...) must be reached

    def problems(self) -> list[str]:
        log = self._run(*f"{EVA} {_for_each('-eva-use-spec', self.given)} {self.options}".split())
        return eva_problems(log, self.functions, self.accepts)


@dataclass(frozen=True, kw_only=True)
class Wp(Proof):
    inlined: str = ""
    is_for_contracts_alone: bool = False  # if Eva looks for these functions' run-time errors

    def problems(self) -> list[str]:
        _find_provers()
        scope = f"{_for_each('-wp-fct', self.functions)} {_for_each('-inline-calls', self.inlined)}"
        errors = "" if self.is_for_contracts_alone else RUN_TIME_ERRORS
        log = self._run(*f"{WP} {errors} {scope} {self.options}".split())
        source = (CHECKOUT / HARNESSES / f"{self.harness}.c").read_text()
        return wp_problems(log, source.count("check ensures vacuous:"))
