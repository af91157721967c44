"""Signing in a Zephyr build, and sysbuild's last check, over the stand-in for Zephyr."""

import importlib
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from evidence.harness import made_up_images
from evidence.harness.build import ROOT
from support import p256, sysbuild
from support.image import fill_workspace, get, imgtool, put, succeeds
from support.packaging import attempt, run

pytestmark = pytest.mark.slow

FALCONET = Path(sys.executable).with_name("falconet")
CHECK = ROOT / "mcuboot/zephyr/sysbuild/check.py"


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    fill_workspace(tmp_path, monkeypatch)
    Path("app/zephyr").mkdir(parents=True)
    put("other.pem", p256.pem(8))
    imgtool("keygen -k ed.pem -t ed25519")
    imgtool("keygen -k x.pem -t x25519")


def complaint(*command):
    done = attempt(*command)
    return " ".join(done.stderr.split()) if done.returncode else None


def test_the_build_signs_with_both_keys_or_stops(tmp_path):
    settings = {
        "MODULE": ROOT / "zephyr",
        "PROGRAM": ROOT / "examples/verify_only.c",
        "APPLICATION_SOURCE_DIR": tmp_path,
        "PYTHON_EXECUTABLE": sys.executable,
        "FALCONET_EXECUTABLE": FALCONET,
        "CONFIG_FALCONET_SIGNING_KEY": "a key",
    }
    configure = ["cmake", "-S", ROOT / "tests/cmake/zephyr", "-B", "app"]
    configure += [f"-D{name}={value}" for name, value in settings.items()]
    assert "there is no" in complaint(*configure)
    Path("key").rename("a key")
    assert "adds to MCUboot's own signature" in complaint(*configure)
    configure += ["-DCONFIG_BOOTLOADER_MCUBOOT=y"]
    configure += [f"-DCONFIG_MCUBOOT_SIGNATURE_KEY_FILE={tmp_path}/ec.pem"]
    assert "another SIGNING_SCRIPT" in complaint(*configure, "-DSIGNING_SCRIPT=theirs")
    assert not complaint(*configure, "-DSIGNING_SCRIPT=")
    run("cmake", "--build", "app", "--target", "signed")
    assert Path("app/falconet-keys.txt").read_text().strip() == str(tmp_path / "a key")
    Path("a key").rename("key")
    succeeds("verify -k key -k ec.pem app/zephyr/zephyr.signed.bin")


@pytest.fixture
def verdict(monkeypatch, capsys):
    """All that the check says of a build: nothing, if it is sound. It runs in this process."""

    def in_process(command, **_):
        done = made_up_images.run(" ".join(command[1:]))
        return SimpleNamespace(returncode=done.exit_code, stdout=done.stdout, stderr=done.stderr)

    monkeypatch.syspath_prepend(CHECK.parent)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    check = importlib.import_module("check")
    monkeypatch.setattr(check, "subprocess", SimpleNamespace(run=in_process))

    def verdict(boot=None, app=None, both=None, own=None, second=None):
        """`both` changes every devicetree, and `own` the application's alone."""
        tree = both or {}
        sysbuild.mcuboot(FALCONET, tree, **boot or {})
        sysbuild.application("app", tree | (own or {}), **app or {})
        if second is not None:
            sysbuild.application("second", tree, **{"at": 0x20000} | second)
        images = ["app", "mcuboot"] + ["second"] * (second is not None)
        monkeypatch.setattr(sys, "argv", ["check.py", "app", *images])
        try:
            check.main()
        except SystemExit as stop:
            return f"fails: {stop}"
        return capsys.readouterr().out

    return verdict


def on(*settings, **others):
    return dict.fromkeys(settings, "y") | others


def mode(name, *settings, **others):
    return on(name, *settings, BOOT_SWAP_USING_MOVE="", **others)


def signed(options, *settings, **others):
    return on(*settings, options=options, **others)


EQUAL = {"slot0": (0x8000, 0x8000)}
SECOND_LARGER = EQUAL | {"slot1": (0x11000, 0x9000)}
TWO = {"UPDATEABLE_IMAGE_NUMBER": 2}
XIP, IN_PLACE = mode("BOOT_DIRECT_XIP"), "MCUBOOT_BOOTLOADER_MODE_DIRECT_XIP"
BY_OFFSET = {
    "boot": mode("BOOT_SWAP_USING_OFFSET"),
    "app": on("MCUBOOT_BOOTLOADER_MODE_SWAP_USING_OFFSET"),
}
SCRATCH, OVERWRITE = mode("BOOT_SWAP_USING_SCRATCH"), mode("BOOT_UPGRADE_ONLY")
ED = {"classical": "ed.pem"}
F767 = {
    "boot": {"SOC": "stm32f767xx"},
    "app": {"at": 0x40000},
    "both": {"slot0": (0x40000, 0xC0000), "slot1": (0x100000, 0xC0000)}
    | {"write": 1, "erase": None, "revocation": (0x10000, 0x8000)},
}

# For each kind of fault: what the check says, a build that has it, and the change that mends it.
FAULTS = [
    # Keys and options.
    ("does not yet check", {"boot": {"trusted": ""}}, {"app": {"signer": ""}}),
    ("no Falcon signature", {"app": {"signer": ""}}, {"app": {}}),
    ("without CONFIG_BOOTLOADER_MCUBOOT", {"app": {"BOOTLOADER_MCUBOOT": ""}}, {"app": {}}),
    ("another key: Falcon", {"boot": {"trusted": "other"}}, {"app": {"signer": "other"}}),
    (
        "another key: ECDSA",
        {"boot": {"classical": "other.pem"}},
        {"app": {"classical": "other.pem"}},
    ),
    ("takes RSA-2048", {"boot": {"BOOT_SIGNATURE_TYPE_RSA_LEN": 2048}}, {"boot": {}}),
    (
        "`--sha 512`",
        {"boot": on("BOOT_IMG_HASH_ALG_SHA512", **ED), "app": ED},
        {"app": signed("--sha 512", **ED)},
    ),
    (
        "`--pure`",
        {"boot": ED, "app": signed("--pure", **ED)},
        {"boot": on("BOOT_SIGNATURE_TYPE_PURE", **ED)},
    ),
    ("format full`", {"boot": on("BOOT_HW_KEY")}, {"app": signed("--public-key-format full")}),
    ("--non-bootable", {"app": signed("--non-bootable")}, {"app": {}}),
    ("`--boot-record`", {"boot": on("MEASURED_BOOT")}, {"app": signed("--boot-record app")}),
    ("`--vid`", {"boot": on("MCUBOOT_UUID_VID")}, {"app": signed("--vid example.com")}),
    ("`--cid`", {"boot": on("MCUBOOT_UUID_CID")}, {"app": signed("--vid example.com --cid a")}),
    # Encryption.
    ("no key to decrypt", {"app": {"encrypt": "ec.pem"}}, {"boot": {"decrypts": "ec.pem"}}),
    (
        "for another key",
        {"boot": {"decrypts": "ec.pem"}, "app": {"encrypt": "other.pem"}},
        {"app": {"encrypt": "ec.pem"}},
    ),
    (
        "no encrypted payload",
        {"boot": {"decrypts": "ec.pem"}, "app": signed("-E ec.pem")},
        {"app": signed("-E ec.pem --clear")},
    ),
    (
        "keylen 256`",
        {"boot": {"decrypts": "ec.pem"}, "app": signed("--encrypt-keylen 256", encrypt="ec.pem")},
        {"boot": on("BOOT_ENCRYPT_ALG_AES_256", decrypts="ec.pem")},
    ),
    (
        "`--hmac-sha 512`",
        {"boot": on("BOOT_HMAC_SHA512", decrypts="x.pem", **ED), "app": {"encrypt": "x.pem", **ED}},
        {"boot": {"decrypts": "x.pem", **ED}},
    ),
    # The two devicetrees, and the two modes.
    (
        "slot0_partition is",
        {"own": {"slot0": (0x9000, 0x9000)}},
        {"own": {"storage": (0x40000, 8)}},
    ),
    ("slot1_partition is", {"own": {"slot1": (0x11000, 0x9000)}}, {"own": {"scratch": None}}),
    ("of /qspi", {"own": {"external": ["slot1"]}}, {"both": {"external": ["slot1"]}}),
    ("write-block-size 16", {"own": {"write": 16}}, {"both": {"write": 16}}),
    ("erase-block-size 2048", {"own": {"erase": 0x800}}, {"own": {}}),
    (
        "its storage_partition overlaps",
        {"own": {"storage": (0x31000, 8)}},
        {"own": {"revocation": None}},
    ),
    ("disagree on CONFIG_BOOT_DIRECT_XIP", {"boot": XIP}, {"app": on(IN_PLACE)}),
    (
        "disagree on CONFIG_BOOT_SWAP_USING_OFFSET",
        {"boot": BY_OFFSET["boot"], "both": EQUAL},
        BY_OFFSET,
    ),
    # Where the application is linked.
    (
        "linked at 0x8011000",
        {"app": on(IN_PLACE, at=0x11000), "boot": XIP, "both": {"slot1": (0x12000, 0x8000)}},
        {"both": {}},
    ),
    ("linked at 0x8011000", {"app": {"at": 0x11000}}, {"app": {}}),
    ("linked at 0x8000000", {"app": {"at": 0}}, {"app": {}}),
    ("linked at 0x90008000", {"app": {"FLASH_BASE_ADDRESS": "0x90000000"}}, {"app": {}}),
    ("linked at 0x8008000", {"both": {"external": ["slot0"]}}, {"both": {}}),
    ("no vector table", {"app": {"vectors": 0x400}}, {"app": signed("-H 0x400", vectors=0x400)}),
    ("no vector table", {"app": signed("--pad-header -x 0x8008000")}, {"app": {}}),
    (
        "no vector table",
        {"app": {"XIP": "", "at": 0x18000000, "FLASH_LOAD_OFFSET": "0x8000"}},
        {"app": {}},
    ),
    ("it lies at 0x8000,", {"app": signed("-x 0x8000")}, {"app": signed("-x 0x8008000")}),
    (
        "`--rom-fixed 0x8000`",
        {"boot": XIP, "app": signed("-F 0x8008000", IN_PLACE)},
        {"app": signed("-F 0x8000", IN_PLACE)},
    ),
    (
        "`--rom-fixed 0x8000`",
        {"boot": on("MCUBOOT_CHECK_HEADER_LOAD_ADDRESS")},
        {"app": signed("-F 0x8000")},
    ),
    ("starts at address 0", {"boot": on("MCUBOOT_VERIFY_IMG_ADDRESS")}, {"boot": {}}),
    # Trailers.
    (
        "`--max-align 16`",
        {"both": {"write": 16}, "app": signed("--pad -S 0x8000")},
        {"app": signed("--pad -S 0x8000 --align 16")},
    ),
    (
        "`--max-align 8`",
        {"app": signed("--pad -S 0x8000 --align 32 -M 8")},
        {"app": signed("--pad -S 0x8000")},
    ),
    (
        "has no trailer",
        {"boot": XIP | on("BOOT_DIRECT_XIP_REVERT"), "app": on(IN_PLACE), "both": EQUAL},
        {"app": signed("--confirm -S 0x8000", IN_PLACE)},
    ),
    # The flash map.
    ("overlaps MCUboot", {"boot": {"size": 0x8001}}, {"boot": {}}),
    ("slot0_partition overlaps slot1", {"both": {"slot1": (0x10000, 0x8000)}}, {"both": {}}),
    ("overlaps revocation", {"both": {"revocation": (0x18000, 0x1000)}}, {"both": {}}),
    (
        "beyond the flash",
        {"both": {"slot1": (0x1F9000, 0x8000)}},
        {"both": {"slot1": (0x1F8000, 0x8000)}},
    ),
    ("slot1_partition must be whole", {"both": {"slot1": (0x11800, 0x8000)}}, {"both": {}}),
    (
        "revocation_partition must be whole",
        {"both": {"revocation": (0x31000, 0x800)}},
        {"both": {}},
    ),
    (
        "must be 9 or more",
        {"boot": {"BOOT_MAX_IMG_SECTORS_AUTO": "", "BOOT_MAX_IMG_SECTORS": 8}},
        {"both": EQUAL},
    ),
    ("first a sector larger", {"both": SECOND_LARGER}, BY_OFFSET),
    ("second a sector larger", BY_OFFSET, {"both": EQUAL}),
    (
        "first a sector larger",
        {"boot": {"version": 0x20300}, "both": {"slot1": (0x11000, 0x7000)}},
        {"boot": {}},
    ),
    ("to be of one size", {"boot": OVERWRITE}, {"both": EQUAL}),
    (
        "must hold 0x40000",
        F767
        | {"boot": SCRATCH | F767["boot"], "both": F767["both"] | {"scratch": (0x20000, 0x20000)}},
        {"both": F767["both"] | {"scratch": (0x1C0000, 0x40000)}},
    ),
    (
        "sectors of one size",
        F767 | {"app": {"at": 0x20000}, "both": F767["both"] | {"slot0": (0x20000, 0xA0000)}},
        F767,
    ),
    (
        "too large",
        F767 | {"app": {"at": 0x40000, "size": 0x40000}},
        {"app": {"at": 0x40000, "size": 0x3F000}},
    ),
    # Revocations.
    (
        "needs a revocation_partition",
        {"app": signed("--revoke other"), "both": {"revocation": None}},
        {"both": {}},
    ),
    (
        "direct XIP cannot store",
        {"boot": XIP, "app": signed("--revoke other", IN_PLACE)},
        {"app": on(IN_PLACE)},
    ),
    (
        "revokes the key of second",
        {"boot": TWO, "app": signed("--revoke other"), "second": {"signer": "other"}},
        {"second": {}},
    ),
    # Several images.
    ("leaves it no slot", {"second": {}}, {"boot": TWO}),
    ("linked at 0x8008000", {"boot": TWO, "second": {"at": 0x8000}}, {"second": {}}),
    (
        "a later version of second",
        {"boot": TWO, "app": signed("-d (1,1.0.1)"), "second": {}},
        {"second": signed("-v 1.1")},
    ),
    ("depends on image 2", {"boot": TWO, "app": signed("-d (2,1)"), "second": {}}, {"app": {}}),
]


@pytest.mark.parametrize(("reason", "faulty", "mend"), FAULTS, ids=[each[0] for each in FAULTS])
def test_a_build_whose_bootloader_would_refuse_its_application_fails(verdict, reason, faulty, mend):
    said = verdict(**faulty)
    assert said.startswith("fails: ") and reason in said
    assert not verdict(**faulty | mend)


@pytest.mark.parametrize(
    ("build", "room"),
    [
        ({"both": EQUAL}, 0x6000),
        ({}, 0x7000),
        (BY_OFFSET | {"both": EQUAL}, 0x6000),
        (BY_OFFSET | {"both": SECOND_LARGER}, 0x7000),
        ({"boot": SCRATCH, "both": EQUAL}, 0x8000 - 48 - 8 * 3 * 8),
        ({"boot": OVERWRITE, "both": EQUAL}, 0x8000 - 40),
    ],
)
def test_the_signatures_must_fit_beside_the_trailer(verdict, build, room):
    """With Ed25519, whose signatures have one length, a size is 2 more than a multiple of 4."""
    size = 600 + room - sysbuild.application("app", {}, **ED)
    build = build | {"boot": build.get("boot", {}) | ED}
    for excess, said in (-2, ""), (2, "2 bytes too large"):
        found = verdict(**build | {"app": build.get("app", {}) | ED | {"size": size + excess}})
        assert said in found and bool(found) == bool(said)


def test_what_the_build_cannot_know_is_a_warning(verdict):
    for build, doubt in (
        ({"boot": {"trusted": "key"}, "app": signed("--revoke other")}, "names the wrong file"),
        ({"boot": TWO}, "without its image 1"),
        ({"both": {"erase": None}}, "no erase-block-size"),
    ):
        said = verdict(**build)
        assert said.startswith("Falconet: warning") and doubt in said


def test_the_check_as_a_program_reads_every_kind_of_signed_file():
    sysbuild.mcuboot(FALCONET, {})
    sysbuild.application("app", {}, MCUBOOT_GENERATE_CONFIRMED_IMAGE="y")
    command = sys.executable, "-B", CHECK, "app", "app", "mcuboot"
    good = get("app/zephyr/zephyr.signed.bin")
    put("app/zephyr/zephyr.signed.confirmed.bin", good[:0x210] + b"x" + good[0x211:])
    assert "would refuse app/zephyr/zephyr.signed.confirmed.bin" in complaint(*command)
    put("app/zephyr/zephyr.signed.confirmed.bin", good)
    assert not complaint(*command)
