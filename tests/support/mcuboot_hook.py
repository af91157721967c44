"""The hook as a shared library, over the stand-in for MCUboot."""

import ctypes
import dataclasses

from evidence.harness.made_up_images import pair, program
from falconet.image import Contents, Version, sign_image, signing
from support.mcuboot import (
    AREAS,
    REQUIRED,
    SLOT_SIZE,
    STAND_IN,
    classical_key,
    compile_module,
    defined,
)

FAILURE, REGULAR = -1, 1
CONTENTS = Contents(program(600), Version(1), counter=5, header_size=0x50)


class Hook:
    def __init__(self, folder, degree, *flags, trusted="ca"):
        options = [*defined(*REQUIRED, "SWAP_USING_OFFSET", "ENC_IMAGES"), *flags]
        stand_in = [f"-I{STAND_IN}", STAND_IN / "stand_in.c", "-Werror", "-shared", "-fPIC"]
        compile_module(
            folder, degree, *options, *stand_in, "-o", folder / "hook.so", trusted=trusted
        )
        self.degree, self.c = degree, ctypes.CDLL(str(folder / "hook.so"))
        self.flash = (ctypes.c_char * SLOT_SIZE * AREAS).in_dll(self.c, "flash")
        self.erase()

    def erase(self):
        for area in range(AREAS):
            self.put(area, b"")

    def empty_slots(self):
        for area in range(4):
            self.put(area, b"")

    def put(self, area, data):
        self.flash[area].raw = data.ljust(SLOT_SIZE, b"\xff")

    @property
    def log(self):
        """Its last line, in the last check."""
        return (ctypes.c_char * 100).in_dll(self.c, "last_log").value.decode()

    def variable(self, name):
        return ctypes.c_int32.in_dll(self.c, name)

    def signed(self, contents=CONTENTS, key="a"):
        return sign_image(contents, pair(self.degree, key)[0], classical_key())

    def key_hash(self, name):
        return signing.key_hash(pair(self.degree, name)[1])

    def record(self, name):
        """Of a revocation. Devices hold this form."""
        return b"FRK\x01" + self.key_hash(name)[:28]

    def revoking(self, *names, key="a"):
        revoked = tuple(map(self.key_hash, names))
        extra = ((0xA0, b"odd"),)
        return self.signed(
            dataclasses.replace(CONTENTS, hybrid=True, revoked=revoked, extra=extra), key
        )

    def passes(self, data, slot=0, offset=0, image=0):
        self.put(2 * image + slot, b"\xff" * offset + data)
        self.variable("last_log").value = 0
        self.variable("secondary_offset").value = offset
        verdict = self.c.boot_image_check_hook(image, slot)
        assert verdict in (FAILURE, REGULAR), "MCUboot's own check must follow"
        assert self.variable("areas_open").value == 0
        return verdict == REGULAR
