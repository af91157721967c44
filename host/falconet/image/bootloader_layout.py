"""What a linked bootloader says of its flash map and its keys."""

import struct
from dataclasses import dataclass

from falconet.errors import FalconetError
from falconet.image.classical import POINT_SIZE
from falconet.library.native import sizes
from falconet.sim.image import Image

STORAGE = struct.Struct("<12x8I")  # struct boot_storage, from its three functions to `unit`
# struct boot_services follows a stage's four vectors. With two stages it ends with the flash map.
SERVICES_AT, MAP_IN_SERVICES = 16, 8
MAP = struct.Struct("<9I")


def constant(program: Image, name: str) -> bytes:
    """The bytes of a constant, or none if the program lacks it."""
    if symbol := program.symbols.get(name):
        for segment in program.segments:
            if 0 <= (offset := symbol.address - segment.load_address) < len(segment.data):
                return segment.data[offset : offset + symbol.size]
    return b""


def _rows(table: bytes, size: int) -> list[bytes]:
    return [table[start : start + size] for start in range(0, len(table), size)]


def falcon_keys(program: Image) -> list[bytes]:
    table = constant(program, "falcon_pub_keys")
    return _rows(table, sizes(table[0]).public_key)  # a key's first byte is its logn


def p256_keys(program: Image) -> list[bytes]:
    return _rows(constant(program, "falcon_classical_keys"), POINT_SIZE)


@dataclass(frozen=True)
class Layout:
    state_sectors: tuple[int, ...]
    slots: tuple[int, ...]
    backup: int  # 0 unless the bootloader installs
    slot_size: int
    vector_alignment: int
    unit: int
    map: tuple[int, ...] = ()  # with two stages; it ends with the bootloader's slots and their size

    @classmethod
    def of(cls, program: Image) -> "Layout":
        storage = constant(program, "boot_flash")
        if len(storage) < STORAGE.size or "bootloader_services" not in program.symbols:
            raise FalconetError(
                f"{program.path} is not a bootloader of this release, or has been stripped; give"
                " bootloader.elf as `make firmware APP=bootloader` leaves it"
            )
        words = STORAGE.unpack_from(storage)
        shared = constant(program, "bootloader_services")[MAP_IN_SERVICES:]
        backup, slot_size, alignment, unit = words[4:]
        whole_map = MAP.unpack(shared) if len(shared) == MAP.size else ()
        return cls(words[:2], words[2:4], backup, slot_size, alignment, unit, whole_map)

    @property
    def stages(self) -> int:
        return 2 if self.map else 1

    @property
    def is_first_stage(self) -> bool:
        """Its slots then hold bootloaders."""
        return self.slots == self.map[-3:-1]

    @property
    def homes(self) -> tuple[int, ...]:
        """Where the image in each slot runs."""
        return (self.slots[0],) * 2 if self.backup else self.slots
