"""The hook, against a stand-in for MCUboot."""

import dataclasses
import struct

import pytest

from evidence.harness.build import ROOT
from evidence.harness.made_up_images import pair, program
from falconet.image import parse, sign_image, signing
from support.mcuboot import PORT, REQUIRED, SECTOR, SLOT_SIZE, classical_key, defined
from support.mcuboot_hook import CONTENTS, FAILURE, Hook
from support.packaging import attempt


@pytest.fixture(scope="module", params=[512, pytest.param(1024, marks=pytest.mark.slow)])
def hook(request, tmp_path_factory):
    return Hook(tmp_path_factory.mktemp("hook"), request.param)


def test_a_good_image_passes_wherever_mcuboot_has_it(hook):
    for key, (slot, offset) in zip("aca", [(0, 0), (1, 0), (1, SECTOR)], strict=True):
        assert hook.passes(hook.signed(key=key), slot, offset)
    extra = dataclasses.replace(CONTENTS, hybrid=True, extra=((0xA0, b"odd"),), vendor=bytes(16))
    assert hook.passes(hook.signed(extra))


def test_the_signed_bytes_may_end_anywhere_in_a_piece(hook):
    before = len(parse(hook.signed()).covered) - len(parse(hook.signed()).signature) - 600
    for end in (1020, 1024, 1028, 1024 + 56, 1024 + 64):
        assert hook.passes(
            hook.signed(dataclasses.replace(CONTENTS, payload=program(end - before)))
        )


def test_no_signed_byte_can_change(hook):
    image = hook.signed()
    for at in range(len(parse(image).covered)):
        assert not hook.passes(image[:at] + bytes([image[at] ^ 1 << at % 8]) + image[at + 1 :])


def test_other_images_fail(hook):
    assert not hook.passes(b"")
    assert not hook.passes(hook.signed(key="b"))
    assert not hook.passes(sign_image(CONTENTS, pair(hook.degree)[0]))
    assert not hook.passes(sign_image(CONTENTS, pair(1536 - hook.degree)[0], classical_key()))
    assert hook.c.boot_image_check_hook(0, 7) == FAILURE


def test_no_size_leads_outside_the_slot(hook):
    """The flash aborts on such a read."""
    image = hook.signed()
    for header in (0, 0x50, 0xFFFF):
        for protected in (0, 701, 702, 0xFFFF):
            room = SLOT_SIZE - SECTOR - header - protected
            for payload in (0, room + 1, 2**32 - 1, 2**32 - header - protected + 800):
                sizes = struct.pack("<HHI", header, protected, payload % 2**32)
                assert not hook.passes(image[:8] + sizes + image[16:], 1, SECTOR)


def encrypted(hook):
    """Under the stand-in's cipher."""
    contents = dataclasses.replace(CONTENTS, hybrid=True, aes_bits=128)
    private, public = pair(hook.degree)
    draft = signing.draft(contents, public)
    image = signing.with_signature(contents, public, draft.algorithm.sign(private, draft.message))
    plain = dataclasses.replace(image, wrapped_key=b"\x09" * 113).encode()
    start, payload = contents.header_size, parse(plain).contents.payload
    hidden = bytes(byte ^ (9 + i % 251) % 256 for i, byte in enumerate(payload))
    return plain, plain[:start] + hidden + plain[start + len(hidden) :]


def test_only_the_secondary_slot_is_decrypted(hook):
    plain, hidden = encrypted(hook)
    assert hook.passes(plain, 0) and hook.passes(hidden, 1, SECTOR)
    assert not hook.passes(hidden, 0) and not hook.passes(plain, 1)
    assert not hook.passes(hidden[:-113] + bytes(113), 1)


@pytest.mark.slow
def test_mcuboot_2_1_is_called_by_its_older_names_and_prototypes(tmp_path):
    hook = Hook(tmp_path, 512, "-DSTAND_IN_FOR_2_1")
    assert hook.passes(encrypted(hook)[1], 1)
    assert hook.passes(hook.revoking("c")) and not hook.passes(hook.signed(key="c"))


def test_any_read_of_the_image_that_fails_refuses_it(hook):
    _, image = encrypted(hook)
    countdown = hook.variable("reads_to_failure")
    countdown.value = 1000
    assert hook.passes(image, 1)
    reads = 1000 - countdown.value - SECTOR // 32  # the last are of the revocations
    assert reads > 8
    for read in range(1, reads + 1):
        countdown.value = read
        assert not hook.passes(image, 1)


SUPPORTED = ROOT / "mcuboot/supported.h"
UNSUPPORTED = ["SINGLE_APPLICATION_SLOT", "SINGLE_APPLICATION_SLOT_RAM_LOAD", "FIRMWARE_LOADER"]
UNSUPPORTED += ["BOOT_GO_HOOKS", "RAM_LOAD", "DECOMPRESS_IMAGES"]


def test_a_configuration_that_would_pass_silently_does_not_build():
    def complaint(*names):
        return attempt("gcc", "-E", f"-I{PORT}", *defined(*names), SUPPORTED).stderr

    assert not complaint(*REQUIRED)
    for kind in ("RSA", "EC256", "ED25519"):
        assert not complaint("IMAGE_ACCESS_HOOKS", "DIRECT_XIP", f"SIGN_{kind}")
    for name in REQUIRED:
        assert f"MCUBOOT_{name}" in complaint(*set(REQUIRED) - {name})
    for name in UNSUPPORTED:
        assert "Falconet: " in complaint(*REQUIRED, name)
