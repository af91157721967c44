"""A revocation is stored, or its image is refused. Over the stand-in for MCUboot."""

import subprocess

import pytest

from support.mcuboot import REVOCATIONS, SECTOR, defined
from support.mcuboot_hook import FAILURE, Hook

RECORD = 32
SECONDARY = 1


@pytest.fixture(scope="module", params=[512, pytest.param(1024, marks=pytest.mark.slow)])
def built(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hook")
    return Hook(folder, request.param, *defined("IMAGE_NUMBER=2"), trusted="cad")


@pytest.fixture
def hook(built):
    built.erase()
    for name, value in ("bytes_to_cut", -1), ("unreadable_areas", 0), ("classical_verdict", 0):
        built.variable(name).value = value
    reset(built)
    return built


def reset(hook):
    """As every boot ends: the primary slots are checked, and no upgrade is still to come."""
    for image in (0, 1):
        assert hook.passes(hook.signed(), image=image)


def stored(hook):
    return hook.flash[REVOCATIONS].raw.rstrip(b"\xff")


def is_revoked(hook, key):
    """Whatever the slots held before."""
    image, verdicts = hook.signed(key=key), set()
    for area in (1, 0, 3, 2):
        hook.empty_slots()
        verdicts.add(hook.passes(image, area % 2, image=area // 2))
    hook.empty_slots()
    assert len(verdicts) == 1
    return verdicts == {False} and "key is revoked" in hook.log


def test_it_holds_in_every_slot_from_the_first_start_of_its_image(hook):
    image = hook.revoking("c", "d")
    assert hook.passes(image, SECONDARY) and not stored(hook)
    assert hook.passes(image) and not hook.log
    once = stored(hook)
    assert hook.passes(image, SECONDARY) and hook.passes(image) and stored(hook) == once
    assert [is_revoked(hook, key) for key in "acd"] == [False, True, True]
    assert not hook.passes(hook.revoking("a", key="c")) and stored(hook) == once


def test_the_stored_form_stays(hook):
    assert hook.passes(hook.revoking("c"))
    assert hook.flash[REVOCATIONS].raw.startswith(2 * hook.record("c") + b"\xff" * RECORD)


def test_only_an_image_with_both_signatures_revokes(hook):
    damaged = bytearray(hook.revoking("c"))
    damaged[0x100] ^= 1
    for image in (bytes(damaged), hook.revoking("c", key="b"), hook.revoking("a", "c")):
        assert not hook.passes(image)
    hook.variable("classical_verdict").value = FAILURE
    assert not hook.passes(hook.revoking("c")) and not stored(hook)


def test_a_key_that_is_not_trusted_is_logged(hook):
    for slot in (SECONDARY, 0):
        assert hook.passes(hook.revoking("b"), slot) and "not trusted" in hook.log
    assert not stored(hook)
    assert hook.passes(hook.revoking("b", "c")) and is_revoked(hook, "c")


def test_a_power_cut_at_any_byte_loses_nothing(hook):
    first, second = hook.revoking("c"), hook.revoking("d")
    assert hook.passes(first)
    before = stored(hook)
    for cut in range(2 * RECORD + 1):
        hook.put(REVOCATIONS, before)
        hook.variable("bytes_to_cut").value = cut
        assert hook.passes(second) == (hook.record("d") in hook.flash[REVOCATIONS].raw)
        hook.variable("bytes_to_cut").value = -1
        assert hook.passes(second)
        area = hook.flash[REVOCATIONS].raw
        assert [area.count(hook.record(key)) for key in "cd"] == [2, 2]


def test_one_record_may_be_lost(hook):
    assert hook.passes(hook.revoking("c"))
    image, countdown = hook.signed(key="c"), hook.variable("reads_to_failure")
    for read in range(1, 20):
        countdown.value = read
        assert not hook.passes(image)
    countdown.value = 0
    hook.put(REVOCATIONS, bytes(RECORD) + stored(hook)[RECORD:])
    assert is_revoked(hook, "c")


def test_an_upgrade_is_refused_while_it_can_be_if_the_area_is_full(hook):
    image = hook.revoking("c", "d")
    for room, passes in (8, True), (7, False):
        hook.put(REVOCATIONS, bytes(SECTOR - room * RECORD))
        assert hook.passes(image, SECONDARY) == passes
    hook.put(REVOCATIONS, bytes(SECTOR - RECORD))
    assert not hook.passes(image) and "no room" in hook.log
    assert not is_revoked(hook, "c") and not is_revoked(hook, "d")
    hook.put(REVOCATIONS, bytes(SECTOR - 2 * RECORD))
    assert hook.passes(image) and is_revoked(hook, "c") and is_revoked(hook, "d")


def test_an_area_that_fails_is_not_taken_for_an_empty_one(hook):
    hook.variable("bytes_to_cut").value = 0
    assert not hook.passes(hook.revoking("c")) and "not stored" in hook.log
    hook.variable("unreadable_areas").value = 1 << REVOCATIONS
    assert not hook.passes(hook.signed()) and "cannot be read" in hook.log


@pytest.mark.parametrize("slots", [(0, 0), (0, 1), (1, 0), (1, 1)])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("first", [0, 1])
def test_no_image_revokes_the_key_of_another(hook, slots, order, first):
    """Whichever comes second is refused, be each installed or an upgrade of the same boot."""
    earlier, later = (hook.revoking("c"), hook.signed(key="c"))[::order]
    if slots[0] == SECONDARY:
        assert hook.passes(earlier, SECONDARY, image=first)
    else:
        hook.put(2 * first, earlier)
    assert not hook.passes(later, slots[1], image=1 - first) and "another" in hook.log
    assert not stored(hook)
    assert hook.passes(hook.signed(key="d"), slots[1], image=1 - first)


@pytest.mark.slow
def test_a_bootloader_with_another_list_of_keys_reads_the_same_area(hook, tmp_path):
    assert hook.passes(hook.revoking("c"))
    later = Hook(tmp_path, hook.degree, *defined("IMAGE_NUMBER=2"), trusted="bac")
    later.put(REVOCATIONS, stored(hook))
    assert [is_revoked(later, key) for key in "abc"] == [False, False, True]


@pytest.mark.slow
@pytest.mark.parametrize("lack", ["-DNO_REVOCATION_AREA", "-DMCUBOOT_DIRECT_XIP"])
def test_a_bootloader_that_cannot_store_one_says_so(tmp_path, capfd, lack):
    with pytest.raises(subprocess.CalledProcessError):
        Hook(tmp_path, 512, lack)
    assert "FALCONET_NO_REVOCATION" in capfd.readouterr().err
    hook = Hook(tmp_path, 512, lack, "-DFALCONET_NO_REVOCATION")
    for slot in (0, SECONDARY):
        assert not hook.passes(hook.revoking("c"), slot) and "no room" in hook.log
        assert hook.passes(hook.revoking("b"), slot) and hook.passes(hook.signed(key="c"), slot)
