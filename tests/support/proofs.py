"""Faults planted in a kernel that has a proof, and how rarely they show. It needs the prover."""

import dataclasses
import random

from evidence.harness.planted import patched, thumb
from evidence.harness.tools import run_compiler
from evidence.proofs import listing
from evidence.proofs.crosscheck import NUMBERS, emulator
from evidence.proofs.machine import RAM, Image
from evidence.proofs.subject import link

PROOFS = {proof.kernel: proof for proof in listing.PROOFS}
MILLION, STACK, DRIVER = 10**6, 0x1000, 0x0900_0000


def planted(kernel, change, symbol=None):
    """The sound subject, and one with a change to the kernel or to another symbol of its image."""
    sound = PROOFS[kernel].subject("m4")
    code = Image(patched(sound.code.path, symbol or kernel, change))
    return sound, dataclasses.replace(sound, code=code)


def detoured(kernel, source, path):
    """A subject that starts at this assembly, which goes on to the kernel."""
    text = f".syntax unified; .thumb; .global detour; .thumb_func; detour:\n{source}\n"
    run_compiler("arm-none-eabi-as", "-mcpu=cortex-m4", "-o", path.with_suffix(".o"), text=text)
    code = link("m4", ["detour"], path.with_suffix(".o"), into=path)
    code.symbols[kernel] = code.symbols["detour"]
    return dataclasses.replace(PROOFS[kernel].subject("m4"), code=code)


def run(subject, source, memory, registers):
    """Runs this assembly in Unicorn, with `memory` from the start of RAM, and returns the core."""
    core, driver = emulator(subject.code, (len(memory) + 0xFFF) & ~0xFFF), thumb(source)
    core.mem_map(DRIVER, 0x1000)
    core.mem_write(DRIVER, driver)
    core.mem_write(RAM, memory)
    for name, value in registers.items():
        core.reg_write(NUMBERS[name], value)
    core.emu_start(DRIVER | 1, DRIVER + len(driver))
    return core


def results(subject, setup, size, records):
    """Calls the kernel on each record, at r4. The result replaces its last 8 bytes."""
    source = f"1: {setup}; blx r6; adds r4, #{size}; strd r0, r1, [r4, #-8]; cmp r4, r5; bne 1b"
    start, entry = RAM + STACK, subject.code.symbols[subject.kernel][0]
    registers = {"sp": start, "r4": start, "r5": start + len(records), "r6": entry}
    return run(subject, source, bytes(STACK) + records, registers).mem_read(start, len(records))


def assert_real(sound, faulty, setup, witness):
    size = len(witness)
    assert results(sound, setup, size, witness) != results(faulty, setup, size, witness)


def assert_rare(sound, faulty, setup, size):
    records = random.Random(0).randbytes(size * MILLION)
    missed = results(sound, setup, size, records) == results(faulty, setup, size, records)
    assert missed


def assert_real_but_rare(sound, faulty, setup, witness):
    assert_real(sound, faulty, setup, witness)
    assert_rare(sound, faulty, setup, len(witness))
