"""The real first stage and bootloader in the simulator, and the tools that know both."""

from dataclasses import replace

import pytest
from intelhex import IntelHex

from evidence.boot import results, stages
from evidence.boot.build import (
    BOARDS,
    MODES,
    ROOT_KEYS,
    bootloader,
    demo_payload,
    key_files,
    two_stages,
)
from evidence.boot.demo import send_update
from evidence.boot.device import STACK_TOP
from evidence.boot.hybrid import as_hybrid, classical_key_files
from evidence.boot.stages import NEW_KEY, TwoStageDevice, payload_of
from evidence.harness.build import ROOT, fragment, make
from falconet.errors import FalconetError
from falconet.sim import State
from support.boards import F4, F7, H7, L4
from support.boot_device import FALCONET, registers
from support.boot_smp import LIST, UPLOAD, decoded, framed
from support.cli import invoke
from support.packaging import M4, attempt

pytestmark = pytest.mark.slow


def in_service(board=F4, **options):
    device = TwoStageDevice(two_stages(board), **options)
    payload = demo_payload(board, 0, BOOT_STAGES=2)
    device.leave_factory(device.application_signer.image(0, 1, payload=payload))
    assert "bootloader 0, confirmed" in device.boot()
    return device


@pytest.mark.parametrize(
    ("board", "mode"),
    [
        (F4, "install"),
        *(pytest.param(b, m, marks=pytest.mark.matrix) for b in BOARDS for m in MODES),
    ],
)
def test_the_demonstration(board, mode):
    assert list(stages.walk(board, mode))[-1].endswith("older than the other slot")


@pytest.mark.parametrize(("board", "watchdog"), [(F4, False), (L4, True), (H7, False)])
def test_the_application_starts_as_if_from_reset(board, watchdog):
    device = TwoStageDevice(two_stages(board), watchdog=watchdog)
    expected = registers(device)
    expected["SCB"]["VTOR"] = device.applications.slots[0] + device.signer.header_size
    device.leave_factory(device.application_signer.image(0, 1))
    assert (device.boot(), registers(device), device.cpu["msp"]) == ("", expected, STACK_TOP)
    assert (device.has_ended, device.chip.flash.operations) == (not watchdog, [])


def test_the_watchdog_ends_a_trial_that_the_application_leaves_open():
    device = TwoStageDevice(two_stages(F4))
    device.leave_factory(device.application_signer.image(0, 1))
    device.install(1, device.sign_bootloader(payload_of(device.build, 1), 1, 2))
    device.boot()
    assert device.record.succession.starter == 1
    assert device.chip.watchdog.bites_at - device.time.seconds == pytest.approx(32.7, 0.02)
    device.wait(stages.TRIAL_SECONDS)
    assert (device.record.succession.starter, device.has_ended) == (0, True)


@pytest.mark.parametrize(
    ("build", "verdict"),
    [
        (lambda: two_stages(F4, 512, NEW_KEY), "would start no application"),
        (lambda: two_stages(F4, BOOT_MODE="install"), "built for another flash map"),
    ],
)
def test_a_bootloader_that_cannot_serve_is_named_and_gives_way_at_once(build, verdict):
    device = in_service()
    image = device.sign_bootloader(payload_of(build(), 1), 1, 2)
    assert send_update(device, image) == "updated\n"
    assert device.tell(b"k") == f"{verdict}\n"
    has_run = "application" in verdict  # so it might have hung
    assert (device.chip.watchdog.bites_at < device.time.seconds + 33) == has_run
    device.chip.flash.operations.clear()
    assert "bootloader 0, confirmed" in device.tell(b"s")  # on trial, it offers no recovery
    assert max(done.address for done in device.chip.flash.operations) < device.slots[0]


def test_recovery_is_asked_for_through_the_first_stage_and_takes_a_bootloader():
    device = in_service()
    assert device.tell(b"s") == "falconet recovery\r\n"
    image = device.sign_bootloader(payload_of(device.build, 1), 1, 2)
    for offset in range(0, len(image), 960):
        request = {"off": offset, "len": len(image), "data": image[offset : offset + 960]}
        assert decoded(device.tell(framed(UPLOAD, request)).encode())["rc"] == 0
    assert "bootloader 1, on trial" in device.boot()


def test_only_signed_bytes_of_a_bootloaders_slot_are_executable():
    device = in_service()
    device.tell(b"s")
    start, size = device.slots[0], len(payload_of(device.build, 0)) + device.signer.header_size
    executable = [at for at in range(start, 0x0810_0000, 0x400) if device.mpu.rights(at) & 4]
    assert executable[0] == start
    assert executable[-1] + 0x400 <= start + size


def test_the_deepest_stack_fits_with_falcon_1024_and_p256_in_both_stages():
    classical = classical_key_files(2).split()
    roots = {
        "BOOT_ROOT_KEYS": key_files(1024, ROOT_KEYS[0]),
        "BOOT_ROOT_CLASSICAL_KEYS": classical[1],
    }
    build = two_stages(F4, 1024, 0, BOOT_MODE="install", BOOT_CLASSICAL_KEYS=classical[0], **roots)
    device = TwoStageDevice(build, 1024)
    device.signer = replace(device.signer, degree=1024)
    for slot in (0, 1):  # the second fails only the last check, that of ECDSA
        signed = as_hybrid(
            device.sign_bootloader(payload_of(build, slot), slot, 1 + slot), ROOT_KEYS[0], 1
        )
        device.install(slot, signed[:-1] + bytes([signed[-1] ^ slot]))
    application = as_hybrid(device.application_signer.image(0, 1))
    device.chip.flash.load(device.applications.slots[1], application)
    device.chip.ports["A"].driven[0] = True
    assert device.boot() == "falconet recovery\r\n"
    listed = decoded(device.tell(framed(LIST, {})).encode())["images"]
    assert [each["bootable"] for each in listed] == [True, True, False]
    room = 10240 - 104  # less an exception's frame
    assert 6000 < results.stack_depth(device, device.bootloader) < room
    device.chip.ports["A"].driven.clear()
    assert (device.boot(), device.state, device.faults) == ("", State.ASLEEP, [])
    assert results.stack_depth(device, device.bootloader) < room


# The tools


def test_the_factory_file_boots_confirmed_with_its_revocations(tmp_path):
    device = TwoStageDevice(two_stages(F4))
    signer, payload = device.application_signer, demo_payload(F4, 0, BOOT_STAGES=2)
    (loader := tmp_path / "loader.bin").write_bytes(
        device.sign_bootloader(payload_of(device.build, 1), 1, 7)
    )
    (image := tmp_path / "a.bin").write_bytes(signer.image(0, 3, revoke=(1,), payload=payload))
    first = "--first-stage", device.image.path, loader
    for words, message in (
        ((device.build / "bootloader.elf",), "is one of two stages"),
        ((device.image.path,), "is one of two stages"),
        ((*first, device.build / "bootloader.elf"), "not the signed image of"),
        (("--first-stage", bootloader(F4), loader, bootloader(F4)), "is not a first stage"),
        ((*first, device.build / "bootloader_slot1.elf"), "Wrote"),
    ):
        assert not (tmp_path / "factory.hex").exists()
        done = invoke("factory", *words, image, tmp_path / "factory.hex")
        assert (done.exit_code, message in done.output) == (int(message != "Wrote"), True), (
            done.output
        )
    written = IntelHex(str(tmp_path / "factory.hex"))
    device.chip.flash.erase(0x0800_0000, device.spec.flash_size)
    device.chip.flash.load_file([(written.minaddr(), written.tobinstr())])
    assert ("bootloader 1, confirmed" in device.boot(), device.chip.flash.operations) == (True, [])
    assert (device.ledger.min_counter, device.record.min_counter) == (7, 3)
    assert send_update(device, signer.image(1, 4, key=1)) == "updated\n"
    assert device.tell(b"k") == "revoked key\n"


def test_the_factory_refuses_an_application_that_could_never_be_updated():
    device = TwoStageDevice(two_stages(F4))
    for options in ({}, {"BOOT_STAGES": 2, "BOOT_MODE": "install"}):
        image = device.application_signer.image(0, 1, payload=demo_payload(F4, 0, **options))
        with pytest.raises(FalconetError, match="never be updated"):
            device.leave_factory(image)


def test_the_factory_refuses_a_bootloader_that_trusts_a_classical_root_key(tmp_path):
    """Each build refuses that itself, but the two stages may come from two builds."""
    key = classical_key_files(1)
    device = TwoStageDevice(two_stages(F4, BOOT_ROOT_CLASSICAL_KEYS=key))
    payload = demo_payload(F4, 0, BOOT_STAGES=2)
    (image := tmp_path / "a.bin").write_bytes(
        device.application_signer.image(0, 1, payload=payload)
    )
    for build, message in (
        (two_stages(F4, BOOT_CLASSICAL_KEYS=key), "trusts a root key"),
        (device.build, "Wrote"),
    ):
        signed = device.sign_bootloader(payload_of(build, 0), 0, 1)
        (loader := tmp_path / "loader.bin").write_bytes(as_hybrid(signed, ROOT_KEYS[0]))
        first = "--first-stage", device.image.path, loader
        done = invoke("factory", *first, build / "bootloader.elf", image, tmp_path / "factory.hex")
        assert message in done.output
        assert (tmp_path / "factory.hex").exists() == (done.exit_code == 0) == (message == "Wrote")


def test_verify_asks_either_stage(tmp_path):
    device = TwoStageDevice(two_stages(F4))
    first, second = device.image.path, device.build / "bootloader.elf"
    payload, application = payload_of(device.build, 1), device.application_signer.image(1, 2)
    good, home = device.sign_bootloader(payload, 1, 2), device.slots[1]
    other_map = payload_of(two_stages(F4, BOOT_MODE="install"), 1)
    root_key = (ROOT / key_files(512, ROOT_KEYS[1])).read_bytes()
    (running := tmp_path / "running.bin").write_bytes(
        device.sign_bootloader(payload_of(device.build, 0), 0, 3)
    )
    for stage, image, message in (
        ((first,), good, "would accept it in slot 1"),
        ((second,), application, "would accept it in slot 1"),
        ((first, "--running", running), good, "older than the other slot"),
        ((second,), good, "linked for another address"),
        ((first,), application, "linked for another address"),
        ((first,), device.signer.image(1, 2, payload=payload, address=home), "BOOT_ROOT_KEYS"),
        ((first,), device.signer.image(1, 2, payload=payload, key=ROOT_KEYS[0]), "--rom-fixed"),
        ((first,), device.sign_bootloader(device.signer.tiny_payload(1), 1, 2), "not a bootloader"),
        ((first,), device.sign_bootloader(other_map, 1, 2), "another flash map"),
        ((first,), device.sign_bootloader(payload + root_key, 1, 2), "trusts a root key"),
    ):
        (file := tmp_path / "signed.bin").write_bytes(image)
        done = invoke("verify", "--bootloader", *stage, file)
        status = int("accept" not in message)
        assert (done.exit_code, message in done.output) == (status, True), done.output


def test_no_key_is_built_in_for_both_kinds(tmp_path):
    keys = {"BOOT_KEYS": key_files(512, 0, 1), "BOOT_ROOT_KEYS": key_files(512, 10, 1)}
    for count, message in ((2, "A root key is also among"), (1, "needs BOOT_STAGES=2")):
        done = make(
            "firmware",
            APP="bootloader",
            BOOT_STAGES=count,
            BUILD=tmp_path,
            FALCONET=FALCONET,
            **keys,
        )
        assert (done.returncode != 0, message in done.stderr) == (True, True), done.stderr


def errors_of(*flags):
    source = ROOT / "firmware/bootloader/flash.c"
    done = attempt("arm-none-eabi-gcc", *M4, "-fsyntax-only", "-DBOOT_STAGES=2", *flags, source)
    return "".join(line for line in done.stderr.splitlines() if "error:" in line)


@pytest.mark.parametrize("board", BOARDS)
def test_each_board_has_room_in_either_mode(board):
    chip = f"-DBOOT_{fragment(board)['BOOT_CHIP']}"
    assert [errors_of(chip, f"-DBOOT_INSTALL={installs}") for installs in (0, 1)] == ["", ""]


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("SIZE", None, "BOOT_STAGES=2 needs BOOT_LOADER_SLOT_0"),
        ("0", "0x08008000", "BOOT_LOADER_SLOT_0 overlaps the bootloader"),
        ("0", "0x08018000", "BOOT_STATE_1 overlaps BOOT_LOADER_SLOT_0"),
        ("1", "0x08080000", "BOOT_LOADER_SLOT_1 overlaps an area of the application"),
        ("1", "0x080e0000", "BOOT_LOADER_SLOT_1 does not start a sector"),
        ("1", "0x08020000", "BOOT_LOADER_SLOT_0 overlaps BOOT_LOADER_SLOT_1"),
    ],
)
def test_a_port_without_room_is_refused_by_name(tmp_path, name, value, message):
    lines = [
        f'#include "{ROOT}/firmware/bootloader/boards/{F7}.h"',
        f"#undef BOOT_LOADER_SLOT_{name}",
    ]
    lines += [f"#define BOOT_LOADER_SLOT_{name} {value}"] * bool(value)
    (port := tmp_path / "port.h").write_text("\n".join([*lines, ""]))
    assert message in errors_of(f'-DBOOT_PORT="{port}"')
