"""Fails if the MCUboot of a sysbuild would refuse an image of the same build, or not start it.

Zephyr's Python runs it in the build folder. It reads only what the images left there.
"""

import argparse
import json
import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from built import Built, MismatchError, require, warn
from flash_map import MAGIC_SIZE, REVOCATIONS, FlashMap
from intelhex import IntelHex  # type: ignore[import-untyped]

DEPENDENCY, BOOT_RECORD = "0x40", "0x60"
USUAL_MAGIC = bytes.fromhex("77c2")  # any other starts with the trailer's alignment
ROOM_FOR_A_REVOCATION = 4  # records, as hook.c asks of an upgrade


class Signed(NamedTuple):
    """One of an image's signed files."""

    path: Path
    data: bytes
    address: int | None
    facts: dict[str, Any]  # from `falconet dumpinfo`
    revoked: set[str]  # of the keys that MCUboot trusts

    def tlvs(self, kind: str) -> list[bytes]:
        pairs = (each.split(": ") for each in self.facts["further_tlvs"])
        return [bytes.fromhex(value) for found, value in pairs if found == kind]


@contextmanager
def judging(subject: object) -> Iterator[None]:
    try:
        yield
    except MismatchError as error:
        sys.exit(f"Falconet: this build's MCUboot would refuse {subject}: {error}")


def falconet(mcuboot: Built, *arguments: object) -> subprocess.CompletedProcess[str]:
    (program,) = re.findall(r"(?m)^FALCONET_EXECUTABLE:\w+=(.*)", mcuboot.text("../CMakeCache.txt"))
    done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)
    require(done.returncode == 0, done.stderr.strip().removeprefix("Error: "))
    return done


def compiled_key(mcuboot: Built, name: str, folder: str) -> Path:
    """The key that MCUboot holds, whatever file it came from, as DER."""
    numbers = re.findall(r"0x(\w\w)", mcuboot.text(f"autogen-{name}.c"))
    key = Path(folder, f"{name}.der")
    key.write_bytes(bytes.fromhex("".join(numbers)))
    return key


def verified(mcuboot: Built, image: Built, path: Path) -> Signed:
    facts = json.loads(falconet(mcuboot, "dumpinfo", "--format=json", path).stdout)
    options = [f"--key={key}" for key in mcuboot.falcon_keys]
    with tempfile.TemporaryDirectory(dir=".") as folder:
        if mcuboot["BOOT_SIGNATURE_KEY_FILE"] and not mcuboot["BOOT_HW_KEY"]:
            options += [f"--key={compiled_key(mcuboot, 'pubkey', folder)}"]
        else:  # only the device knows its key
            options += [f"--key={image['MCUBOOT_SIGNATURE_KEY_FILE']}"]
        if facts["encryption"]:
            advice = "it has no key to decrypt with. Set SB_CONFIG_BOOT_ENCRYPTION"
            require(mcuboot["BOOT_ENCRYPT_IMAGE"], advice)
            options += [f"--decrypt={compiled_key(mcuboot, 'enckey', folder)}"]
        said = falconet(mcuboot, "verify", *options, path).stdout
    revoked = set(re.findall(r"(?m)^Revokes key (\w+)", said))
    if path.suffix == ".hex":
        memory = IntelHex(str(path))
        return Signed(path, memory.tobinstr(), memory.minaddr(), facts, revoked)
    return Signed(path, path.read_bytes(), None, facts, revoked)


def signed_files(image: Built) -> list[Path]:
    """First the one that `west flash` writes. The others of a kind come from the same options."""
    suffixes = [each for each in ("hex", "bin") if image[f"BUILD_OUTPUT_{each.upper()}"]]
    (flashed,) = re.findall(rf"(?m)^ *{suffixes[0]}_file: (.*)", image.text("runners.yaml"))
    kinds = ["signed"]
    kinds += ["signed.confirmed"] if image["MCUBOOT_GENERATE_CONFIRMED_IMAGE"] else []
    kinds += ["signed.encrypted"] if image["MCUBOOT_ENCRYPTION_KEY_FILE"] else []
    others = (image.output(f"{kind}.{suffixes[-1]}") for kind in kinds)
    return list(dict.fromkeys([image.files / Path(flashed).name, *others]))


def check_options(mcuboot: Built, signed: Signed) -> None:
    facts, bits = signed.facts, mcuboot["BOOT_SIGNATURE_TYPE_RSA_LEN"]
    require(
        not bits or facts["classical"] == f"RSA-{bits}",
        f"it takes RSA-{bits}. Set its CONFIG_BOOT_SIGNATURE_TYPE_RSA_LEN to the key's size",
    )
    require(facts["bootable"], "it is signed with `--non-bootable`")
    together = [
        ("BOOT_SIGNATURE_TYPE_PURE", "--pure", "pure" in facts["classical"]),
        ("BOOT_HW_KEY", "--public-key-format full", facts["classical_key_format"] == "full"),
    ]
    if not mcuboot["BOOT_SIGNATURE_TYPE_PURE"]:
        together += [("BOOT_IMG_HASH_ALG_SHA512", "--sha 512", facts["hash"] == "SHA512")]
    if facts["encryption"]:
        together += [
            ("BOOT_ENCRYPT_ALG_AES_256", "--encrypt-keylen 256", facts["encryption"] == "AES-256"),
            ("BOOT_HMAC_SHA512", "--hmac-sha 512", facts["key_wrapping"] == "X25519_SHA512"),
        ]
    for setting, option, is_given in together:
        require(bool(mcuboot[setting]) == is_given, f"CONFIG_{setting} goes with `{option}`")
    for setting, option, value in (
        ("MEASURED_BOOT", "--boot-record", signed.tlvs(BOOT_RECORD)),
        ("MCUBOOT_UUID_VID", "--vid", facts.get("vendor")),
        ("MCUBOOT_UUID_CID", "--cid", facts.get("product")),
    ):
        require(value or not mcuboot[setting], f"CONFIG_{setting} needs `{option}`")


def check_place(flash: FlashMap, image: Built, number: int, signed: Signed) -> None:
    mcuboot, slot, facts = flash.mcuboot, flash.slots[number], signed.facts
    excess = facts["image_size"] - flash.room(number // 2)
    require(excess <= 0, f"with its signatures, it is {excess} bytes too large for its slots")

    start = image.number("FLASH_BASE_ADDRESS") + slot.offset
    if signed.address is not None and image["XIP"] and not image["BUILD_OUTPUT_ADJUST_LMA"]:
        require(signed.address == start, f"it lies at {signed.address:#x}, not at {start:#x}")
    advice = f"it needs the slot's offset: `--rom-fixed {slot.offset:#x}`"
    if mcuboot["MCUBOOT_CHECK_HEADER_LOAD_ADDRESS"]:
        require(slot.offset <= (facts["rom_fixed"] or 0) < slot.end, advice)
    require(not flash.is_in_place or facts["rom_fixed"] in (None, slot.offset), advice)

    if facts["digest_matches"] is None:
        require(".encrypted." in signed.path.name, "the primary slot takes no encrypted payload")
    elif image["CPU_CORTEX_M"]:
        header = facts["header_size"]
        _, reset = struct.unpack_from("<II", signed.data, header)
        require(
            reset % 2 and 0 <= reset - start - header < facts["payload_size"],
            f"no vector table for flash follows its header of {header:#x} bytes. Check CONFIG_XIP,"
            " the options -H and --pad-header, and that CONFIG_ROM_START_OFFSET aligns the table",
        )
        require(
            not mcuboot["MCUBOOT_VERIFY_IMG_ADDRESS"] or slot.offset <= reset <= slot.end,
            "CONFIG_MCUBOOT_VERIFY_IMG_ADDRESS works only where flash starts at address 0",
        )

    if facts["bytes_after_image"]:
        magic = USUAL_MAGIC if flash.alignment == 8 else struct.pack("<H", flash.alignment)
        advice = f"its trailer needs `--max-align {flash.alignment}`"
        require(signed.data[-MAGIC_SIZE:].startswith(magic), advice)


def check_revocations(flash: FlashMap, signed: Signed) -> None:
    if signed.revoked:
        require(not flash.is_in_place, "direct XIP cannot store a revocation. Leave out `--revoke`")
        area = flash.used.get(REVOCATIONS)
        size = len(signed.revoked) * ROOM_FOR_A_REVOCATION * max(32, flash.alignment)
        require(area and area.size >= size, f"`--revoke` needs a {REVOCATIONS} of {size} bytes")


def check_image(flash: FlashMap, image: Built, is_main: bool) -> tuple[int, Signed]:
    """Its number among MCUboot's images, and the file that `west flash` writes."""
    with judging(image.name):
        advice = "Set CONFIG_FALCONET_SIGNING_KEY in its configuration"
        require(image.falcon_keys, f"it has no Falcon signature. {advice}")
        flash.check_view(image)
        number = flash.slot_of(image, is_main)
    files = []
    for path in signed_files(image):
        with judging(path):
            files.append(signed := verified(flash.mcuboot, image, path))
            check_options(flash.mcuboot, signed)
            check_place(flash, image, number, signed)
            check_revocations(flash, signed)
    flashed = files[0]
    with judging(flashed.path):
        require(
            not flash.mcuboot["BOOT_DIRECT_XIP_REVERT"]
            or len(flashed.data) == flash.slots[number].size,
            "direct XIP with revert erases an image that has no trailer at the end of its slot."
            " Add `--confirm` to CONFIG_MCUBOOT_EXTRA_IMGTOOL_ARGS",
        )
    for key in sorted({each[:16] for each in flashed.facts["revoked"]} - flashed.revoked):
        warn(
            f"{image.name} revokes key {key}, which this build's MCUboot does not trust. Unless"
            " an older bootloader does, `--revoke` names the wrong file"
        )
    return number // 2, flashed


def check_together(flash: FlashMap, images: list[tuple[int, Signed]]) -> None:
    """MCUboot starts nothing unless all its images pass."""
    by_number = dict(images)
    for number in sorted(set(range(flash.images)) - set(by_number)):
        warn(f"MCUboot starts nothing without its image {number}, which this build does not make")
    for number, signed in images:
        with judging(signed.path):
            alone = flash.is_in_place or by_number[number] is signed
            require(alone, f"{by_number[number].path} is linked for the same slot")
            for _, other in images:
                signer = other.facts["key_hash"][:16]
                require(signer not in signed.revoked, f"it revokes the key of {other.path}")
            for value in signed.tlvs(DEPENDENCY) if flash.images > 1 else ():
                needed, *least = struct.unpack_from("<B3xBBH", value)
                require(needed < flash.images, f"it depends on image {needed}, which has no slot")
                if found := by_number.get(needed):
                    version = [int(part) for part in re.split("[.+]", found.facts["version"])]
                    require(version >= least, f"it depends on a later version of {found.path}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("main", help="the application that MCUboot starts")
    parser.add_argument("images", nargs="+", help="all the images of the build")
    given = parser.parse_args()
    mcuboot = Built("mcuboot")
    if not mcuboot.falcon_keys:
        if Built(given.main).falcon_keys:
            sys.exit(
                f"Falconet: {given.main} is signed with Falcon, but this build's MCUboot does not"
                " yet check that. Build again"
            )
        return
    with judging("every upgrade"):
        flash = FlashMap(mcuboot)
        flash.check()
    chained = [image for image in map(Built, given.images) if image["BOOTLOADER_MCUBOOT"]]
    with judging(given.main):
        is_chained = given.main in (image.name for image in chained)
        require(is_chained, "it is built without CONFIG_BOOTLOADER_MCUBOOT")
    check_together(flash, [check_image(flash, each, each.name == given.main) for each in chained])


if __name__ == "__main__":
    main()
