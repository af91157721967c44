"""`falconet factory`."""

from dataclasses import replace

import pytest
from intelhex import IntelHex

from evidence.boot.build import BOARDS, bootloader, demo_folder, demo_payload, example_key
from evidence.boot.device import Device, Signer
from evidence.boot.hybrid import as_hybrid, example_classical_key, hybrid_bootloader
from evidence.boot.scenarios import SCENARIOS, VENDOR
from falconet.image import classical, identifiers, parse, sign_image
from support.boards import F4
from support.cli import invoke


def factory(folder, elf, image, name="factory.hex"):
    (folder / "signed.bin").write_bytes(image)
    return invoke("factory", elf, folder / "signed.bin", folder / name)


@pytest.mark.parametrize(
    ("board", "slot"),
    [(F4, 0), (F4, 1), *(pytest.param(b, 1, marks=pytest.mark.slow) for b in BOARDS[2:4])],
)
def test_the_file_alone_boots_confirmed_at_every_reset(tmp_path, board, slot):
    device = Device(bootloader(board))
    image = device.signer.image(slot, 3, revoke=(1,), payload=demo_payload(board, slot))
    for _ in range(2):  # its own output may be replaced
        assert factory(tmp_path, device.image.path, image).exit_code == 0
    written = IntelHex(str(tmp_path / "factory.hex"))
    device.chip.flash.erase(0x0800_0000, device.spec.flash_size)
    first, last = written.minaddr(), written.maxaddr()  # as a programmer that fills every gap
    device.chip.flash.load_file([(first, written.tobinstr(first, last))])
    for _ in range(2):
        assert f"slot {slot}, confirmed" in device.boot()
    assert (device.record.min_counter, device.record.revoked) == (3, 0b10)
    assert device.chip.flash.operations == []
    device.install(1 - slot, device.signer.image(1 - slot, 4))
    assert (device.boot(), device.running_slot, device.faults) == ("", 1 - slot, [])
    assert device.chip.flash.operations[0].kind == "erase"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda signer: signer.image(0, 1, key=2), "untrusted key"),
        (lambda signer: signer.image(0, 1).replace(bytes(40), b"x" * 40, 1), "digest"),
        (lambda signer: signer.tiny_payload(0), "signed.bin"),
        (lambda _: Signer((0x0804_0000,)).image(0, 1), "another address"),
        (lambda signer: Signer(signer.homes, header_size=0x100).image(0, 1), "-H 0x200"),
        (lambda signer: signer.image(0, 1, payload=signer.tiny_payload(0, 0x60000)), "a slot only"),
    ],
)
def test_an_image_that_would_not_boot_is_refused(tmp_path, make, message):
    done = factory(tmp_path, bootloader(F4), make(Device(bootloader(F4)).signer))
    assert (done.exit_code, message in done.output) == (1, True), done.output
    assert not (tmp_path / "factory.hex").exists()


def test_a_revocation_of_a_key_that_is_not_trusted_is_pointed_out(tmp_path):
    elf = bootloader(F4)
    for revoke, warnings in ((1,), 0), ((1, 2), 1):
        made = factory(tmp_path, elf, Device(elf).signer.image(0, 1, revoke=revoke))
        asked = invoke("verify", "--bootloader", elf, tmp_path / "signed.bin")
        for done in (made, asked):
            assert (done.exit_code, done.stderr.count("is not among the keys")) == (0, warnings)
        assert asked.stdout.count("Revokes key") == 1


def test_wrong_files_are_named_and_none_is_lost(tmp_path):
    elf = bootloader(F4)
    image = Device(elf).signer.image(0, 1)
    (tmp_path / "notes.hex").write_text("mine")
    for program, name, message in (
        (elf, "notes.hex", "not earlier output"),
        (elf, "factory.bin", "ends in .hex"),
        (demo_folder(F4) / "boot_demo.elf", "factory.hex", "is not a bootloader"),
        (tmp_path / "signed.bin", "factory.hex", "ELF"),
    ):
        done = factory(tmp_path, program, image, name)
        assert (done.exit_code, message in done.output) == (1, True), done.output
    assert (tmp_path / "notes.hex").read_text() == "mine"


@pytest.mark.slow
def test_it_and_the_bootloader_agree_on_the_product(tmp_path):
    device = Device(bootloader(F4, **SCENARIOS["other product"].options))
    for name, status, said in (("toaster", 1, "for another product"), ("kettle", 0, "")):
        vendor, product = identifiers(VENDOR, name)
        image = device.signer.image(0, 1, vendor=vendor, product=product)
        assert factory(tmp_path, device.image.path, image).exit_code == status
        device.install(0, image)
        assert said in device.boot()
    assert device.running_slot == 0


@pytest.mark.slow
def test_an_image_with_an_option_for_mcuboot_is_refused(tmp_path):
    elf = hybrid_bootloader(F4)
    contents = parse(as_hybrid(Device(elf).signer.image(0, 1))).contents
    keys = example_key(512, 0), example_classical_key(0)
    embedding = replace(
        parse(sign_image(contents, *keys)), embedded_key=classical.public_key(keys[1])
    )
    for image in sign_image(replace(contents, bootable=False), *keys), embedding.encode():
        done = factory(tmp_path, elf, image)
        assert (done.exit_code, "no option for MCUboot" in done.output) == (1, True), done.output
