"""Lays out a new device's flash, and refuses an image that its bootloader would."""

import struct
from typing import NamedTuple

from falconet.errors import FalconetError
from falconet.image import Image, key_hash, parse
from falconet.image.boot_state import NAME_SIZE, Entry, Ledger, Record, Status, Succession
from falconet.image.bootloader_layout import Layout, falcon_keys
from falconet.image.verdict import Piece, accepting_slot
from falconet.sim.image import Image as Program


class Start(NamedTuple):
    """What two stages put in the place of a bootloader, and what the state says of them."""

    pieces: list[Piece]
    succession: Succession


def _check_boot_calls(layout: Layout, payload: bytes) -> None:
    """An application that has the boot calls holds their flash maps, as in struct boot_storage."""
    own = struct.pack("<4I", *layout.state_sectors, *layout.slots)
    whole = own + struct.pack("<2I", layout.backup, layout.slot_size)
    bootloaders = struct.pack("<4I", *layout.state_sectors, *layout.map[-3:-1])
    if own in payload and not (whole in payload and bootloaders in payload):
        raise FalconetError(
            "the application could never be updated: build its boot calls with BOOT_STAGES=2 and"
            " the bootloader's BOOT_MODE"
        )


def _confirmed(stage: Program, data: bytes) -> tuple[Ledger, int, Image]:
    """The ledger that confirming the image would leave, and the image's slot."""
    layout, image = Layout.of(stage), parse(data)
    slot, counter = accepting_slot(stage, image.encode()), image.contents.counter
    slot = 0 if layout.backup else slot  # where the bootloader would install it
    if layout.stages == 2 and not layout.is_first_stage:
        _check_boot_calls(layout, image.contents.payload)
    hashes = map(key_hash, falcon_keys(stage))
    revoked = sum(1 << n for n, each in enumerate(hashes) if each in image.contents.revoked)
    entries = [Entry(), Entry()]
    entries[slot] = Entry(Status.CONFIRMED, counter, revoked, image.digest)
    return Ledger(counter, revoked, tuple(entries)), slot, image


def _pieces(program: Program) -> list[Piece]:
    return [(segment.load_address, segment.data) for segment in program.segments if segment.data]


def start_of_flash(bootloader: Program, first_stage: Program, signed: bytes) -> Start:
    """A first stage with this bootloader, whose signed image is `signed`, confirmed."""
    if not Layout.of(first_stage).is_first_stage:
        raise FalconetError(f"{first_stage.path} is not a first stage; give first_stage.elf")
    ledger, slot, image = _confirmed(first_stage, signed)
    if not image.contents.payload.startswith(b"".join(data for _, data in _pieces(bootloader))):
        raise FalconetError(f"it is not the signed image of {bootloader.path}")
    pieces = [*_pieces(first_stage), (Layout.of(first_stage).slots[slot], image.encode())]
    return Start(pieces, Succession(ledger, starter=slot))


def compose(bootloader: Program, data: bytes, start: Start | None = None) -> list[Piece]:
    """Both state sectors get the record that confirming the image would have left.

    Programmers may fill the gaps between the pieces with 0xFF, which uses up flash with ECC. So
    nothing here tells the device that a place is erased: it erases each before it first writes.
    """
    layout = Layout.of(bootloader)
    ledger, slot, image = _confirmed(bootloader, data)
    pieces, succession = start or (_pieces(bootloader), Succession() if layout.map else None)
    if layout.is_first_stage:
        ledger, succession = Ledger(), Succession(ledger)
    elif succession:
        names = b"".join(key_hash(key)[:NAME_SIZE] for key in falcon_keys(bootloader))
        succession = succession._replace(started=image.digest, key_names=names)
    records = (Record(sequence, *ledger, succession) for sequence in (1, 2))
    return [
        *pieces,
        *zip(layout.state_sectors, (each.sealed(layout.unit) for each in records), strict=True),
        (layout.slots[slot], image.encode()),
    ]
