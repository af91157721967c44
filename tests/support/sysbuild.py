"""A made-up build folder of sysbuild, and its last check."""

import pickle
import struct
from pathlib import Path
from types import SimpleNamespace

from evidence.harness.made_up_images import as_hex
from falconet.image import classical
from falconet.image.keys import load_key
from support.image import get, put, succeeds

FLASH, HEADER = 0x0800_0000, 0x200
PARTITIONS = {
    "boot": (0, 0x8000),
    "slot0": (0x8000, 0x9000),
    "slot1": (0x11000, 0x8000),
    "slot2": (0x20000, 0x8000),
    "slot3": (0x28000, 0x8000),
    "scratch": (0x30000, 0x1000),
    "revocation": (0x31000, 0x1000),
}
SHARED = {"XIP": "y", "BUILD_OUTPUT_BIN": "y", "KERNEL_BIN_NAME": "zephyr", "CPU_CORTEX_M": "y"}
SHARED |= {"FLASH_BASE_ADDRESS": hex(FLASH), "FLASH_SIZE": 2048, "SOC": "stm32l4r5xx"}


def _devicetree(write=8, erase=0x1000, external=(), **changes):
    """The little of Zephyr's edtlib that the check reads."""
    sizes = {"write-block-size": write, "erase-block-size": erase}
    props = {name: SimpleNamespace(val=size) for name, size in sizes.items() if size}
    inner, outer = (SimpleNamespace(path=path, props=props) for path in ("/flash", "/qspi"))
    nodes = [
        SimpleNamespace(
            labels=[f"{name}_partition"],
            regs=[SimpleNamespace(addr=place[0], size=place[1])],
            parent=SimpleNamespace(
                compats=["fixed-partitions"], parent=outer if name in external else inner
            ),
        )
        for name, place in (PARTITIONS | changes).items()
        if place
    ]
    return SimpleNamespace(nodes=nodes, chosen_node={"zephyr,flash": inner}.get)


def _image(name, keys, settings, tree):
    Path(name, "zephyr/include/generated/zephyr").mkdir(parents=True, exist_ok=True)
    put(f"{name}/falconet-keys.txt", keys)
    lines = (f'CONFIG_{key}="{value}"\n' for key, value in (SHARED | settings).items() if value)
    put(f"{name}/zephyr/.config", "".join(lines))
    put(f"{name}/zephyr/edt.pickle", pickle.dumps(_devicetree(**tree)))


def _compile_key(name, file, half):
    key = getattr(load_key(Path(file), str, (*classical.SIGNING, *classical.ENCRYPTING)), half)
    put(f"mcuboot/zephyr/autogen-{name}.c", ", ".join(f"{byte:#04x}" for byte in key))


def mcuboot(
    falconet,
    tree,
    trusted="other;key",
    classical="ec.pem",
    decrypts=None,
    version=0x20100,
    size=0x8000,
    **settings,
):
    defaults = {"BOOT_SIGNATURE_KEY_FILE": "relative.pem", "BOOT_MAX_IMG_SECTORS_AUTO": "y"}
    defaults |= {"BOOT_SWAP_USING_MOVE": "y", "BOOT_ENCRYPT_IMAGE": decrypts and "y"}
    _image("mcuboot", trusted, defaults | settings, tree)
    put("mcuboot/CMakeCache.txt", f"FALCONET_EXECUTABLE:FILEPATH={falconet}\n")
    put("mcuboot/zephyr/zephyr.bin", bytes(size))
    put(
        "mcuboot/zephyr/include/generated/zephyr/app_version.h",
        f"APP_VERSION_NUMBER {version:#x}\n",
    )
    _compile_key("pubkey", classical, "public")
    if decrypts:
        _compile_key("enckey", decrypts, "private")


def application(
    name,
    tree,
    options="",
    signer="key",
    classical="ec.pem",
    size=600,
    at=0x8000,
    vectors=HEADER,
    encrypt=None,
    **settings,
):
    """Linked at the offset `at`, and signed as Zephyr would with these further options."""
    defaults = {"BOOTLOADER_MCUBOOT": "y", "BUILD_OUTPUT_HEX": "y", "FLASH_LOAD_OFFSET": hex(at)}
    defaults |= {"MCUBOOT_SIGNATURE_KEY_FILE": classical, "MCUBOOT_ENCRYPTION_KEY_FILE": encrypt}
    _image(name, signer, defaults | settings, tree)
    put(f"{name}/zephyr/runners.yaml", f"config:\n  hex_file: /{name}/zephyr/zephyr.signed.hex\n")
    table = struct.pack("<II", 0x2000_1000, FLASH + at + vectors + 9)
    put("plain.hex", as_hex((FLASH + at, bytes(vectors) + table.ljust(size, b"\1"))))
    sign = f"sign --force -k {signer or 'key'} --classical-key {classical} -v 1 -H {HEADER}"
    sign += f" -S 0x100000 {options} plain.hex {name}/zephyr/zephyr.signed"
    succeeds(f"{sign}.hex" + (f" -E {encrypt} --clear" if encrypt else ""))
    succeeds(f"{sign}.bin")
    if encrypt:
        succeeds(f"{sign}.encrypted.bin -E {encrypt}")
    return len(get(f"{name}/zephyr/zephyr.signed.bin"))
