"""The MCUboot module, compiled for the host over the flash of tests/mcuboot/port/."""

import functools
import subprocess

from cryptography.hazmat.primitives import serialization

from evidence.harness.build import ROOT, library
from evidence.harness.made_up_images import pair
from falconet.image import export
from support import p256

PORT, STAND_IN = ROOT / "tests/mcuboot/port", ROOT / "tests/mcuboot/stand_in"
SECTOR, SLOT_SIZE = 0x1000, 0x8000
AREAS, REVOCATIONS = 6, 5  # as in sysflash.h of the port
REQUIRED = ["IMAGE_ACCESS_HOOKS", "VALIDATE_PRIMARY_SLOT", "SIGN_EC256"]


def defined(*names):
    return [f"-DMCUBOOT_{name}" for name in names]


@functools.cache
def classical_key(secret=7):
    pkcs8 = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    key = serialization.load_pem_private_key(p256.pem(secret), None)
    return key.private_bytes(serialization.Encoding.DER, *pkcs8)


def compile_module(folder, degree, *arguments, trusted="ca"):
    """Later arguments may hold sources, flags and libraries."""
    table = export.c_table([pair(degree, name)[1] for name in trusted])
    (folder / "falconet_keys.h").write_text(table)
    sources = [*ROOT.glob("mcuboot/*.c"), *ROOT.glob("boot/sha*.c"), *ROOT.glob("boot/tables/*.c")]
    includes = [f"-I{path}" for path in (folder, PORT, ROOT / "falcon", ROOT / "boot")]
    command = ["gcc", "-std=c11", "-Wall", "-Wextra", *includes, *sources, PORT / "flash.c"]
    subprocess.run([*command, *arguments, library().with_name("libfalcon.a")], check=True)
