"""The files of zephyr/samples/, which their user has built, in the simulator."""

import os
import re
from pathlib import Path

import pytest

from falconet.sim import Board
from falconet.sim.stm32.boards import FLASH_START
from support.image import fill_workspace, imgtool, succeeds


def built(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} names no build folder")
    return Path(os.environ[variable]).resolve()


def setting(image, name):
    found = re.search(rf'(?m)^CONFIG_{name}="?(.*?)"?$', (image / "zephyr/.config").read_text())
    return found[1] if found else ""


def start(image, *programs):
    name = setting(image, "BOARD").replace("_", "-").replace("stm32f4-disco", "stm32f4discovery")
    return Board(*programs, board=name, lenient=True)


def until(board, pattern, seconds=30):
    said, end = "", board.time.seconds + seconds
    while not (found := re.search(pattern, said)):
        assert board.time.seconds < end and not board.has_ended and not board.unhandled_fault, said
        said += board.wait(0.05).decode()
    return found


def test_a_thread_signs_while_it_is_preempted():
    image = built("ZEPHYR_SIGN_IN_THREAD")
    board = start(image, image / "zephyr/zephyr.elf")
    assert int(until(board, r"Verified 3 signatures\s+Meanwhile, main ran (\d+) ")[1]) > 10


class Device:
    def __init__(self, folder):
        self.app = folder / "hybrid_boot"
        self.files = self.app / "zephyr"
        self.board = start(
            self.app, folder / "mcuboot/zephyr/zephyr.elf", self.files / "zephyr.signed.hex"
        )
        tree = (self.files / "zephyr.dts").read_text()
        slot = re.search(r"(?s)slot1_partition: .*?reg = < (\w+) (\w+) >", tree)
        self.slot, self.size = FLASH_START + int(slot[1], 0), int(slot[2], 0)
        self.primary = FLASH_START + int(setting(self.app, "FLASH_LOAD_OFFSET"), 0)
        self.classical = setting(self.app, "MCUBOOT_SIGNATURE_KEY_FILE")
        self.falcon = (self.app / "falconet-keys.txt").read_text().strip()
        trusted = (folder / "mcuboot/falconet-keys.txt").read_text().replace("\\", "")
        self.spares = [key for key in trusted.strip().split(";") if key != self.falcon]
        self.encryption = setting(self.app, "MCUBOOT_ENCRYPTION_KEY_FILE")

    def layout(self):
        encrypt = f"-E {self.encryption}" if self.encryption else ""
        header = setting(self.app, "ROM_START_OFFSET")
        return f"-v 2.0.0 -H {header} -S {self.size} {encrypt} {self.files}/zephyr.bin new.bin"

    def told(self, letters=b""):
        """What runs after the next reset, and all that was said until then."""
        self.board.write(letters)
        found = until(self.board, r"(?s)Version ([^\r]*)\r.*r: reset")
        return found[1], found.string

    def offered(self, file):
        self.board.chip.flash.erase(self.slot, self.size)
        self.board.program(file, self.slot)
        return self.told(b"ur")


@pytest.fixture
def device(tmp_path, monkeypatch):
    device = Device(built("ZEPHYR_HYBRID_BOOT"))
    fill_workspace(tmp_path, monkeypatch)
    assert device.told()[0] == "1.0.0, confirmed"
    return device


def test_an_upgrade_is_reverted_unless_it_is_confirmed(device):
    succeeds(f"sign -k {device.falcon} --classical-key {device.classical} {device.layout()}")
    assert device.offered("new.bin")[0] == "2.0.0, on trial"
    assert device.told(b"r")[0] == "1.0.0, confirmed"
    own = "zephyr.signed.encrypted.bin" if device.encryption else "zephyr.signed.bin"
    assert device.offered(device.files / own)[0] == "1.0.0, on trial"
    assert device.told(b"cr")[0] == "1.0.0, confirmed"


def test_mcuboot_refuses_an_upgrade_without_its_falcon_key(device):
    for sign in (
        lambda: imgtool(f"sign -k {device.classical} {device.layout()}"),
        lambda: succeeds(
            f"sign --force -k other --classical-key {device.classical} {device.layout()}"
        ),
    ):
        sign()
        version, said = device.offered("new.bin")
        assert version == "1.0.0, confirmed" and "No valid Falcon signature" in said


def test_a_revocation_outlasts_its_image(device):
    if not device.spares:
        pytest.skip("CONFIG_FALCONET_MCUBOOT_KEYS names no second private key")
    stolen, spare = device.falcon, device.spares[0]
    sign = f"sign --force --classical-key {device.classical} {device.layout()}"
    succeeds(f"{sign} -k {spare} --revoke {stolen} --revoke other")
    version, said = device.offered("new.bin")
    assert version == "2.0.0, on trial" and "not trusted here" in said
    version, said = device.told(b"r")  # the image to revert to is the stolen key's
    assert version.startswith("2.0.0") and "key is revoked" in said
    succeeds(f"{sign} -k {spare} -v 3")
    assert device.told(b"cr")[0] == "2.0.0, confirmed"
    assert device.offered("new.bin")[0] == "3.0.0, on trial"
    succeeds(f"{sign} -k {stolen} -v 4")
    assert device.told(b"cr")[0] == "3.0.0, confirmed"
    version, said = device.offered("new.bin")
    assert version == "3.0.0, confirmed" and "key is revoked" in said

    device.board.chip.flash.erase(device.primary, device.size)  # as serial recovery could
    device.board.program(device.files / "zephyr.signed.hex")
    device.board.reset()
    until(device.board, r"(?s)key is revoked.*Unable to find bootable image")
