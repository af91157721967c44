"""sign, verify and dumpinfo: their options, and where they write."""

import errno
import json
import os
from pathlib import Path

import pytest
import yaml

from evidence.harness.made_up_images import SLOT, pair, program
from falconet.image import key_hash, parse
from support.image import KEY_SIGN, SIGN, get, imgtool, put, refused, succeeds


@pytest.mark.parametrize(("key", "hash_tlv"), [("key", 0x10), ("big", 0x12)])
def test_imgtool_reads_our_images(key, hash_tlv):
    assert not succeeds(f"{SIGN} -k {key} --rom-fixed {SLOT} app.bin out.bin").output
    assert "ROM_FIXED" in imgtool("dumpinfo -o info.yaml out.bin") + imgtool("dumpinfo out.bin")
    info, ours = yaml.safe_load(get("info.yaml")), parse(get("out.bin"))
    assert info["header"] == {
        **{"magic": 0x96F3B83D, "load_addr": SLOT, "hdr_size": 0x200, "protected_tlv_size": 20},
        **{"img_size": 1000, "flags": 0x100, "version": "1.2.3+4"},
    }
    tlvs = info["tlv_area"]["tlvs_prot"] + info["tlv_area"]["tlvs"]
    assert [(tlv["type"], tlv["data"]) for tlv in tlvs][1:] == [
        (0x50, b"\5\0\0\0"),
        (hash_tlv, ours.digest),
        (0x01, key_hash(get(f"{key}.pub"))),
        (0xFAC2, ours.signature),
    ]


def test_imgtools_own_images_match_ours_but_do_not_verify():
    options = "sign -v 3.2.1+7 -s auto -H 0x200 --pad-header -S 0x60000 --align 4"
    imgtool(f"{options} app.bin unsigned.bin")
    succeeds(f"{options} -k key app.bin ours.bin")
    theirs, ours = get("unsigned.bin"), get("ours.bin")
    assert theirs[:10] + theirs[12:1512] + theirs[1516:1524] == (
        ours[:10] + ours[12:1512] + ours[1524:1532]
    )
    refused("verify -k key unsigned.bin", "unsigned")
    refused(f"{KEY_SIGN} unsigned.bin out", "already signed")
    imgtool("keygen -k ec.pem -t ecdsa-p256")
    imgtool(f"{options} -k ec.pem app.bin ec.bin")
    refused("verify -k key ec.bin", "signed with ECDSA")
    refused(f"{KEY_SIGN} app.bin ec.pem", "holds a private key")


def test_verify_needs_the_right_key_and_a_whole_image():
    succeeds(f"{KEY_SIGN} app.bin out")
    for keys in ("key", "key.pub", "big.pub -k key.pub"):
        assert "Image version: 1.2.3+4" in succeeds(f"verify -k {keys} out").stdout
    refused("verify out", "--key")
    refused("verify -k other out", "another key")
    refused("verify -k big out", "given: Falcon-1024")
    refused("verify -k key app.bin", "not a signed image")
    image = get("out")
    for data, cause in [
        (image[:-1], "truncated"),
        (image[:600] + bytes(4) + image[604:], "changed after signing"),
        (image[:-100] + bytes(100), "signature is not valid"),
    ]:
        put("bad", data)
        refused("verify -k key bad", cause)
    put("dump", image + b"\xff" * 10)
    assert "10 bytes follow" in succeeds("verify -k key dump").stderr


@pytest.mark.parametrize(
    ("options", "version", "counter"),
    [
        ("-v 1 -s 0x10", (1, 0, 0, 0), 16),
        ("-v 1.2 -s AUTO", (1, 2, 0, 0), 0x01020000),
        ("-v 255.255.65535+4294967295 -s auto", (255, 255, 65535, 2**32 - 1), 2**32 - 1),
    ],
)
def test_versions_and_counters(options, version, counter):
    succeeds(f"{KEY_SIGN} {options} app.bin out")
    contents = parse(get("out")).contents
    assert (contents.version, contents.counter) == (version, counter)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        *((f"-v {text}", "not a version") for text in ("v1.2", "1.2.3-rc1", "1.02", "1+2", "1.")),
        ("-v 256", "from 0 to 255"),
        ("-v 1.2.65536", "from 0 to 65535"),
        ("-s -1", "not from 0"),
        ("-s 0x100000000", "not from 0"),
        ("-S 384K", "no unit"),
        ("-H 16", "from 32"),
        ("-H 0x10000", "to 65532"),
        ("-H 34", "multiple of 4"),
        ("--pad", "no trailer"),
        ("--confirm", "no trailer"),
        ("-k other", "takes one file"),
        ("--revoke key.pub", "is the signing key"),
        ("--revoke big.pub", "only Falcon-512"),
    ],
)
def test_bad_options(options, cause):
    refused(f"{KEY_SIGN} {options} app.bin out", cause)


def test_sign_needs_a_key():
    refused(f"{SIGN} app.bin out", "-k")
    refused(f"{SIGN} -k key.pub app.bin out", "is a public key")


def test_the_slot_must_hold_the_last_byte():
    size = 0x200 + 1000 + 20 + 746
    refused(f"{KEY_SIGN} -S {size - 1} app.bin out", f"larger than the slot of {size - 1} by 1")
    succeeds(f"{KEY_SIGN} -S {size} app.bin out")
    assert len(get("out")) == size


def test_dumpinfo_shows_revocations_once():
    succeeds(f"{KEY_SIGN} --revoke other --revoke other.pub -F {SLOT} app.bin out")
    revoked = key_hash(pair(name="b")[1]).hex()
    facts = json.loads(succeeds("dumpinfo -f json out").stdout)
    assert (facts["revoked"], facts["rom_fixed"], facts["security_counter"]) == ([revoked], SLOT, 5)
    assert revoked in succeeds("dumpinfo out").stdout
    assert not succeeds("dumpinfo -o info out").stdout
    assert yaml.safe_load(get("info")) == facts


def test_verify_says_whether_a_revoked_key_is_among_its_own():
    succeeds(f"{KEY_SIGN} --revoke other app.bin out")
    name = key_hash(pair(name="b")[1])[:8].hex()
    known, unknown = succeeds("verify -k key -k other out"), succeeds("verify -k key out")
    assert f"Revokes key {name}" in known.stdout and not known.stderr
    assert f"revokes key {name}, which is not" in unknown.stderr and "Revokes" not in unknown.stdout


def test_output_replaces_no_input_and_no_key():
    Path("soft").symlink_to("app.bin")
    Path("hard").hardlink_to("app.bin")
    for output in ("app.bin", "./app.bin", "soft", "hard", "key", "out --sig-out out"):
        refused(f"{KEY_SIGN} app.bin {output}", "already a file of this command")
    refused(f"{KEY_SIGN} app.bin other", "holds a private key")
    refused(f"{KEY_SIGN} app.bin other.pub", "holds a public key")
    refused(f"{KEY_SIGN} app.bin out --sig-out other", "holds a private key")
    refused(f"{KEY_SIGN} app.bin no/out --sig-out sig", "no folder")
    succeeds(f"{KEY_SIGN} app.bin out")
    refused("dumpinfo -o out out", "already a file of this command")


def test_a_full_disk_leaves_the_old_output_and_no_part_of_a_key(monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    succeeds(f"{KEY_SIGN} app.bin out")
    monkeypatch.setattr(os, "fsync", fail)
    refused(f"{KEY_SIGN} app.bin out", "cannot write out: No space")
    for source in ("-t falcon-512", "--import key"):
        refused(f"keygen -k new {source}", "No space left")


def test_output_goes_through_a_link_or_into_a_pipe():
    Path("latest").symlink_to("release")
    succeeds(f"{KEY_SIGN} app.bin latest")
    assert Path("latest").is_symlink()
    assert parse(get("release")).contents.payload == program()
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    succeeds("getpub -k key -e raw -o pipe")
    assert os.read(reader, 4096) == pair()[1]
    os.close(reader)
