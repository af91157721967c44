"""Asks a linked bootloader what it would make of an update.

The answer comes from its own machine code: the call behind `boot_update_check`, which reads flash
only through a function of its caller's. So a bare core will do, whatever the chip or the port.
"""

import struct
from collections.abc import Sequence
from enum import IntEnum

import unicorn
from unicorn import arm_const as arm
from unicorn.unicorn_py3.unicorn import Uc, UcError

from falconet.errors import FalconetError
from falconet.image.bootloader_layout import (
    MAP,
    MAP_IN_SERVICES,
    SERVICES_AT,
    Layout,
    constant,
    falcon_keys,
    p256_keys,
)
from falconet.image.container import ERASED, Image, InvalidImageError
from falconet.image.parser import parse
from falconet.sim.image import Image as Program

SERVICES = struct.Struct("<4sI")  # struct boot_services: its magic, and `check`
SERVICES_MAGIC = (b"FBV\x01", b"FBV\x02")  # with one stage, and with two
PAGE = 0x1000
# Our side of the call: the reading function, the place to return to, and a stack above them.
READER, FINISH, STACK_TOP = 0x3000_0000, 0x3000_0004, 0x3001_0000
RETURN = bytes.fromhex("7047")  # bx lr
MICROSECONDS = 30_000_000

Piece = tuple[int, bytes]  # an address, and the bytes there


class Verdict(IntEnum):
    """Those of boot/verdict.h that an image alone can cause."""

    NO_IMAGE = 0
    MALFORMED = 2
    MISPLACED = 3
    MISALIGNED = 4
    UNTRUSTED_KEY = 5
    REVOKED_KEY = 6
    REVOKES_OWN_KEY = 7
    COUNTER_TOO_LOW = 8
    BAD_DIGEST = 9
    BAD_SIGNATURE = 10
    OUTRANKED = 12
    GOOD = 14
    OTHER_PRODUCT = 15


def _read(flash: Sequence[Piece], address: int, size: int) -> bytes:
    found = bytearray(ERASED * size)
    for start, data in flash:
        first, last = max(start, address), min(start + len(data), address + size)
        if first < last:
            found[first - address : last - address] = data[first - start : last - start]
    return bytes(found)


def _core(bootloader: Program) -> Uc:
    core = Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB | unicorn.UC_MODE_MCLASS)
    pieces = [(each.load_address, each.data) for each in bootloader.segments if each.data]
    pages = {page for at, data in pieces for page in range(at - at % PAGE, at + len(data), PAGE)}
    for page in pages:
        core.mem_map(page, PAGE)
    core.mem_map(READER, STACK_TOP - READER)
    for address, data in (*pieces, (READER, RETURN)):
        core.mem_write(address, data)
    return core


def _check(bootloader: Program, flash: Sequence[Piece], slot: int) -> int:
    def read(core: Uc, *_: object) -> None:
        address, into, size = (core.reg_read(arm.UC_ARM_REG_R0 + n) for n in range(3))
        core.mem_write(into, _read(flash, address, min(size, STACK_TOP - READER)))
        core.reg_write(arm.UC_ARM_REG_R0, 1)

    damaged = FalconetError(f"{bootloader.path} gave no verdict: it is damaged; build it again")
    services = constant(bootloader, "bootloader_services")
    if len(services) < SERVICES.size or not services.startswith(SERVICES_MAGIC):
        raise damaged
    try:
        core = _core(bootloader)
        core.hook_add(unicorn.UC_HOOK_CODE, read, begin=READER, end=READER)
        core.reg_write(arm.UC_ARM_REG_R0, READER | 1)
        core.reg_write(arm.UC_ARM_REG_R1, slot)
        core.reg_write(arm.UC_ARM_REG_SP, STACK_TOP)
        core.reg_write(arm.UC_ARM_REG_LR, FINISH | 1)
        core.emu_start(SERVICES.unpack_from(services)[1], FINISH, MICROSECONDS)
    except UcError as error:
        raise damaged from error
    if core.reg_read(arm.UC_ARM_REG_PC) != FINISH:
        raise damaged
    return int(core.reg_read(arm.UC_ARM_REG_R0))


def _reason(verdict: int, bootloader: Program, data: bytes, slots: Sequence[int]) -> str:
    """The bootloader's words for a verdict, and what to do. Nothing is decided here."""
    layout, image = Layout.of(bootloader), parse(data)
    demands_both = bool(p256_keys(bootloader))
    homes = " or ".join(f"{layout.homes[slot]:#010x}" for slot in slots)
    signers = f"{image.algorithm} key {image.key_hash[:8].hex()}"
    if image.classical:
        signers += f" and {image.method.kind} key {image.classical.key_hash[:8].hex()}"
    prefix = "BOOT_ROOT" if layout.is_first_stage else "BOOT"
    lists = f"{prefix}_KEYS"
    if demands_both:
        lists += f" and {prefix}_CLASSICAL_KEYS, which demands --classical-key"
    elif image.classical:
        lists += f". A hybrid image also needs {prefix}_CLASSICAL_KEYS, which this build lacks"
    reasons: dict[int, str] = {
        Verdict.MALFORMED: "malformed. "
        + (
            f"A hybrid image needs {prefix}_CLASSICAL_KEYS, a P-256 key, and no option for MCUboot"
            if image.classical
            else "Sign the program again"
        ),
        Verdict.MISPLACED: f"linked for another address. The header must lie at {homes}, with the"
        " vector table -H bytes on; check the linker script and --rom-fixed",
        Verdict.MISALIGNED: f"vector table misaligned. Sign with -H {layout.vector_alignment:#x}",
        Verdict.UNTRUSTED_KEY: f"untrusted key. It is signed by {signers}; check {lists}",
        Verdict.REVOKED_KEY: "revoked key. The running image revokes it; sign with another",
        Verdict.REVOKES_OWN_KEY: "revokes its own key",
        Verdict.COUNTER_TOO_LOW: "counter below the minimum. Raise -s to the running image's",
        Verdict.BAD_DIGEST: "wrong digest. The image changed after signing",
        Verdict.BAD_SIGNATURE: "wrong signature. The image is damaged or forged",
        Verdict.OUTRANKED: "older than the other slot. Raise -v or -s above the running image's",
        Verdict.OTHER_PRODUCT: "for another product. Give --vid and --cid as BOOT_VID and BOOT_CID",
    }
    return reasons.get(verdict, f"verdict {verdict} of boot/verdict.h")


def _check_successor(first_stage: Program, image: Image) -> None:
    """Refuses an image that the first stage may start, but that could not be its bootloader."""
    layout, contents = Layout.of(first_stage), image.contents
    services = contents.payload[SERVICES_AT:][: MAP_IN_SERVICES + MAP.size]
    if services[:4] != constant(first_stage, "bootloader_services")[:4]:
        raise FalconetError(
            "the image is not a bootloader for a first stage; build one with BOOT_STAGES=2"
        )
    if services[MAP_IN_SERVICES:] != MAP.pack(*layout.map):
        raise FalconetError(
            f"the bootloader was built for another flash map or BOOT_MODE than {first_stage.path}"
        )
    if contents.address is None or contents.header_size != layout.vector_alignment:
        places = " or ".join(f"{slot:#010x}" for slot in layout.slots)
        raise FalconetError(
            f"sign a bootloader with -H {layout.vector_alignment:#x} and --rom-fixed {places}:"
            " a download finds its slot by that"
        )
    if any(key in contents.payload for key in (*falcon_keys(first_stage), *p256_keys(first_stage))):
        raise FalconetError("the bootloader trusts a root key for applications; use another key")


def accepting_slot(bootloader: Program, data: bytes, device: Sequence[Piece] = ()) -> int:
    """The slot from which the bootloader would run this update. Otherwise raises, with the reason.

    `device` is what flash holds before the download, as `factory.compose` gives it.
    """
    layout = Layout.of(bootloader)
    # The download of a bootloader must leave room for its two marks.
    room = layout.slot_size - (2 * layout.unit if layout.is_first_stage else 0)
    if len(data) > room:
        raise InvalidImageError(f"it has {len(data)} bytes, and a slot only {room}")
    taken = {address for address, _ in device}
    slots = [1] if layout.backup else [n for n, at in enumerate(layout.slots) if at not in taken]
    verdicts = {n: _check(bootloader, [*device, (layout.slots[n], data)], n) for n in slots}
    # Of two slots, the one that the image was linked for says more.
    slot = min(slots, key=lambda n: (verdicts[n] != Verdict.GOOD, verdicts[n] == Verdict.MISPLACED))
    if verdicts[slot] != Verdict.GOOD:
        reason = _reason(verdicts[slot], bootloader, data, slots)
        raise InvalidImageError(f"{bootloader.path} would refuse it: {reason}")
    if layout.is_first_stage:
        _check_successor(bootloader, parse(data))
    return slot
