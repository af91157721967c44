"""The module in CMake and in Zephyr, as docs/guides/mcuboot.md has them, over the stand-ins."""

import sys
from pathlib import Path

import pytest

from evidence.harness.build import ROOT
from evidence.harness.made_up_images import pair
from support import p256
from support.mcuboot import PORT, REQUIRED, STAND_IN, defined
from support.packaging import attempt, code_blocks
from support.stranger import zephyr_settings

pytestmark = pytest.mark.slow

(CMAKE_LINES,) = code_blocks("guides/mcuboot.md", "cmake")
TOOL = f"-DFALCONET_EXECUTABLE={Path(sys.executable).with_name('falconet')}"
PROJECT = f"""
cmake_minimum_required(VERSION 3.20)
project(Loader C)
add_library(bootutil STATIC {STAND_IN}/stand_in.c {PORT}/flash.c)
target_include_directories(bootutil PUBLIC {STAND_IN} {PORT})
target_compile_options(bootutil PUBLIC {" ".join(defined(*REQUIRED))})
add_executable(loader main.c)
target_link_libraries(loader bootutil)
"""
MAIN = """#include <bootutil/boot_hooks.h>
int main(void) { return boot_image_check_hook(0, 0) != FIH_FAILURE; }
"""


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("release.pub").write_bytes(pair()[1])
    Path("main.c").write_text(MAIN)


def complaint(*command):
    done = attempt(*command)
    return " ".join((done.stdout + done.stderr).split()) if done.returncode else None


def test_cmake_builds_it_and_no_other_hook_displaces_it():
    Path("CMakeLists.txt").write_text(PROJECT + CMAKE_LINES)
    Path("falconet").symlink_to(ROOT)
    Path("release.pub").write_bytes(p256.pem())
    assert "algorithm is ECDSA P-256" in complaint("cmake", "-B", "build", TOOL)
    Path("release.pub").write_bytes(pair()[1])
    assert not complaint("cmake", "-B", "build", TOOL)
    assert not complaint("cmake", "--build", "build")
    assert not complaint("build/loader")
    Path("main.c").write_text(MAIN + "fih_ret boot_image_check_hook(int i, int s) { return 0; }")
    assert "multiple definition" in complaint("cmake", "--build", "build")


def test_zephyr_builds_it_for_mcuboot_alone(tmp_path):
    settings = zephyr_settings("FALCONET_MCUBOOT")
    # In Zephyr, every library gets the include paths and links with every other.
    flags = [f"-I{path}" for path in (STAND_IN, PORT, tmp_path / "build/module/include")]
    settings |= {
        "PROGRAM": tmp_path / "main.c",
        "CMAKE_C_FLAGS": " ".join([*flags, *defined(*REQUIRED)]),
        "CMAKE_C_STANDARD_LIBRARIES": f"{PORT}/flash.c {STAND_IN}/stand_in.c module/libfalconet.a",
    }
    configure = ["cmake", "-S", ROOT / "tests/cmake/zephyr", "-B", "build", TOOL]
    configure += [f"-D{name}={value}" for name, value in settings.items()]
    assert "belongs in MCUboot's configuration" in complaint(*configure)
    assert "at least one trusted Falcon key" in complaint(*configure, "-DCONFIG_MCUBOOT=y")
    assert not complaint(*configure, f"-DCONFIG_FALCONET_MCUBOOT_KEYS={tmp_path}/release.pub")
    assert not complaint("cmake", "--build", "build")
    assert not complaint("build/program")
    assert "#define FALCON_ONLY_LOGN 9" in Path("build/module/include/falcon.h").read_text()


def test_a_key_in_mcuboots_configuration_turns_the_check_on():
    needed = {"CONFIG_FALCONET_MCUBOOT", "CONFIG_BOOT_IMAGE_ACCESS_HOOKS", "CONFIG_FALCONET_SMALL"}
    for name in ("FALCONET_SIGNING_KEY", "FALCONET_MCUBOOT_KEYS"):
        assert needed <= zephyr_settings("MCUBOOT", f"{name}=key").keys()
    assert not needed & zephyr_settings("FALCONET_SIGNING_KEY=key").keys()
