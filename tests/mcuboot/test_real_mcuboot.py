"""Upgrades and refusals in a real MCUboot, which its user has built: see docs/guides/mcuboot.md."""

import functools
import os
import shlex
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa, x25519

from evidence.harness.made_up_images import pair
from falconet.image import classical, parse
from falconet.image.container import Signature
from support.image import fill_workspace, get, imgtool, put, succeeds
from support.mcuboot import AREAS, PORT, REVOCATIONS, SECTOR, SLOT_SIZE, compile_module

LIBRARY, FLAGS = os.environ.get("MCUBOOT_LIBRARY"), os.environ.get("MCUBOOT_CFLAGS", "")
pytestmark = pytest.mark.skipif(not LIBRARY, reason="MCUBOOT_LIBRARY names no built MCUboot")

OFFSET = SECTOR if "SWAP_USING_OFFSET" in FLAGS else 0
IN_PLACE = "DIRECT_XIP" in FLAGS
REVERTS = not IN_PLACE and "OVERWRITE_ONLY" not in FLAGS
AES = "--encrypt-keylen 256" if "AES_256" in FLAGS else ""
ENCRYPTIONS = ["", f"-E encryption.pem {AES}"] if "ENC_IMAGES" in FLAGS else [""]
TWO_IMAGES = "IMAGE_NUMBER=2" in FLAGS
NOTHING = 0
SPARE = "-k spare --classical-key classical.pem"
# By the macro that chooses each.
KINDS = {
    "RSA_LEN=3072": lambda: rsa.generate_private_key(65537, 3072),
    "RSA": lambda: rsa.generate_private_key(65537, 2048),
    "EC256": lambda: ec.generate_private_key(ec.SECP256R1()),
    "ED25519": ed25519.Ed25519PrivateKey.generate,
    "X25519": x25519.X25519PrivateKey.generate,
}


@functools.cache
def classical_key(name, use="SIGN"):
    macros = (kind for kind in KINDS if f"MCUBOOT_{use}_{kind}" in FLAGS)
    return KINDS[next(macros, "EC256")]()


def private(key, encoding, as_mcuboot=False):
    """MCUboot holds an RSA key in PKCS #1."""
    forms = serialization.PrivateFormat
    is_bare = as_mcuboot and isinstance(key, rsa.RSAPrivateKey)
    form = forms.TraditionalOpenSSL if is_bare else forms.PKCS8
    return key.private_bytes(
        getattr(serialization.Encoding, encoding), form, serialization.NoEncryption()
    )


def public(key):
    forms = serialization.PublicFormat
    form = forms.PKCS1 if isinstance(key, rsa.RSAPrivateKey) else forms.SubjectPublicKeyInfo
    return key.public_key().public_bytes(serialization.Encoding.DER, form)


@pytest.fixture(scope="module", params=[512, 1024])
def device(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("device")
    linking = [PORT / "device.c", Path(LIBRARY).resolve(), "-o", folder / "device"]
    compile_module(
        folder, request.param, "-w", "-DFALCONET_NO_REVOCATION", *shlex.split(FLAGS), *linking
    )
    return folder / "device", request.param


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch, device):
    fill_workspace(tmp_path, monkeypatch)
    for name, seed in (("key", "a"), ("other", "b"), ("spare", "c")):
        put(name, pair(device[1], seed)[0])
    for name in ("classical", "other"):
        put(f"{name}.pem", private(classical_key(name), "PEM"))
    put("signing.der", public(classical_key("classical")))
    put("encryption.pem", private(classical_key("device", "ENCRYPT"), "PEM"))
    put("encryption.der", private(classical_key("device", "ENCRYPT"), "DER", as_mcuboot=True))


def layout(version):
    return f"-v {version} -s 1 -H 0x200 --pad-header -S {SLOT_SIZE - OFFSET} --align 4 app.bin out"


def signed(version, options="", keys="-k key --classical-key classical.pem"):
    succeeds(f"sign --force {keys} {options} {layout(version)}")
    return get("out")


def area(number):
    return get("flash")[number * SLOT_SIZE :][:SLOT_SIZE]


def write(number, data):
    areas = [area(n) for n in range(AREAS)]
    areas[number] = (b"\xff" * (OFFSET if number in (1, 3) else 0) + data).ljust(SLOT_SIZE, b"\xff")
    put("flash", b"".join(areas))


def load(primary, secondary=b""):
    """A new device."""
    put("flash", b"\xff" * SLOT_SIZE * AREAS)
    for number, data in enumerate((primary, secondary, signed(1) if TWO_IMAGES else b"")):
        write(number, data)


def reset(device):
    """The version that starts."""
    return int(subprocess.check_output(device[0], timeout=60))


def bad_images():
    """Of version 2. Each is sound but for one signature."""
    good = parse(signed(2))
    covered = good.covered[:-300] + bytes([good.covered[-300] ^ 1]) + good.covered[-299:]
    value = classical.sign(private(classical_key("classical"), "DER"), covered)
    again = Signature(good.classical.key_hash, value)
    yield replace(good, covered=covered, digest=good.method.hash(covered), classical=again).encode()
    yield replace(good, classical=again).encode()
    yield replace(good, classical=None).encode()
    yield signed(2, keys="-k other --classical-key classical.pem")
    yield signed(2, keys="-k key --classical-key other.pem")
    yield signed(2, keys="-k key")
    imgtool(f"sign -k classical.pem {layout(2)}")
    yield get("out")


def test_an_image_needs_both_signatures(device):
    old, trailer = signed(1), signed(2, "--pad")[-16:]
    load(old)
    assert reset(device) == 1
    for bad in bad_images():
        load(bad)
        assert reset(device) == NOTHING
        load(old, bad.ljust(SLOT_SIZE - OFFSET - len(trailer), b"\xff") + trailer)
        assert reset(device) == 1


@pytest.mark.parametrize("encryption", ENCRYPTIONS)
def test_upgrades_and_a_revert(device, encryption):
    load(signed(1), signed(2, f"--test {encryption}"))
    assert [reset(device), reset(device)] == [2, 1 if REVERTS else 2]
    load(signed(1), signed(2, f"--confirm {encryption}"))
    assert [reset(device), reset(device)] == [2, 2]

    load(
        get("flash")[:SLOT_SIZE],
        signed(3, f"--test {encryption}", "-k other --classical-key classical.pem"),
    )
    assert reset(device) == (1 if IN_PLACE else 2)
    load(get("flash")[:SLOT_SIZE], signed(3, f"--test {encryption}"))
    assert [reset(device), reset(device)] == [3, 2 if REVERTS else 3]


def test_a_revoked_key_starts_nothing_more(device):
    load(signed(1, keys=SPARE), signed(2, "--test --revoke spare"))
    assert [reset(device) for _ in range(3)] == [1 if IN_PLACE else 2] * 3
    if IN_PLACE:
        return
    for upgrade, version in (signed(3, "--confirm", SPARE), 2), (signed(3, "--confirm"), 3):
        write(1, upgrade)
        assert reset(device) == version
    write(0, signed(4, keys=SPARE))  # as serial recovery would
    assert reset(device) == NOTHING
    write(0, b"")
    write(1, signed(5, "--confirm", SPARE))
    assert reset(device) == NOTHING
    write(0, signed(6))
    assert reset(device) == 6


def test_a_falcon_key_alone_revokes_nothing(device):
    forged = "-k spare --classical-key other.pem --revoke key"
    load(signed(1), signed(2, "--confirm", forged))
    assert reset(device) == 1
    write(0, signed(2, keys=forged))
    assert reset(device) == NOTHING
    assert set(area(REVOCATIONS)) == {0xFF}


@pytest.mark.skipif(IN_PLACE, reason="direct XIP stores no revocation")
@pytest.mark.parametrize("encryption", ENCRYPTIONS)
def test_a_first_image_revokes_too(device, encryption):
    clear = f"{encryption} --clear" if encryption else ""
    load(signed(1, f"--revoke spare {clear}"))
    assert reset(device) == 1
    write(0, signed(2, keys=SPARE))
    assert reset(device) == NOTHING


@pytest.mark.skipif(not TWO_IMAGES, reason="it needs -DMCUBOOT_IMAGE_NUMBER=2")
def test_no_revocation_strands_another_image(device):
    revoking = signed(2, "--confirm --revoke spare")
    load(signed(1), revoking)
    write(2, signed(1, keys=SPARE))
    assert reset(device) == 1
    write(3, signed(2, "--confirm"))
    assert reset(device) == 1
    write(1, revoking)
    write(3, signed(3, "--confirm", SPARE))  # in the same boot
    assert [reset(device), parse(area(2)).contents.version.major] == [2, 2]
