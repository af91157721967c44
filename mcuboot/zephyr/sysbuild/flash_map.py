"""MCUboot's demands on the flash map, which it makes only at run time."""

import re
from itertools import combinations

from built import Built, MismatchError, Partition, require, warn

REVOCATIONS = "revocation_partition"
MAGIC_SIZE = 16


def _round_up(size: int, unit: int) -> int:
    return size + -size % unit


class FlashMap:
    def __init__(self, mcuboot: Built) -> None:
        self.mcuboot = mcuboot
        self.images = mcuboot.number("UPDATEABLE_IMAGE_NUMBER") or 1
        self.is_in_place = bool(mcuboot["BOOT_DIRECT_XIP"])
        labels = [f"slot{number}_partition" for number in range(2 * self.images)]
        self.slots = [mcuboot.partitions[label] for label in labels]
        labels += ["scratch_partition"] if mcuboot["BOOT_SWAP_USING_SCRATCH"] else []
        labels += [REVOCATIONS] if REVOCATIONS in mcuboot.partitions else []
        self.used = {label: mcuboot.partitions[label] for label in labels}
        self.write_size = max(slot.write_size or 1 for slot in self.slots)
        self.alignment = max(8, self.write_size)

    def _sector_at(self, partition: Partition, offset: int) -> int | None:
        """Its size. The devicetrees of the STM32F2, F4 and F7 give none, since theirs differ."""
        soc = self.mcuboot["SOC"]
        if partition.flash != self.mcuboot.flash or not re.match("stm32f[247]", soc):
            return partition.erase_size
        small, bank = (0x8000, 0x200000) if re.match("stm32f7[4-7]", soc) else (0x4000, 0x100000)
        bank *= 2 if re.match("stm32f4[12]3", soc) else 1
        return small * (1 if offset % bank < 4 * small else 4 if offset % bank < 8 * small else 8)

    def _sectors(self, label: str) -> list[int]:
        """Their sizes, or none if only the driver knows them."""
        partition = self.used[label]
        sizes: list[int] = []
        offset = partition.offset
        while offset < partition.end and (size := self._sector_at(partition, offset)):
            require(
                offset % size == 0 and offset + size <= partition.end,
                f"{label} must be whole sectors, and the one at {offset:#x} has {size:#x} bytes",
            )
            sizes.append(size)
            offset += size
        return sizes

    def _pair(self, image: int) -> tuple[list[int], list[int]]:
        return (
            self._sectors(f"slot{2 * image}_partition"),
            self._sectors(f"slot{2 * image + 1}_partition"),
        )

    @property
    def _most_sectors(self) -> int:
        counts = [slot.size // slot.erase_size for slot in self.slots[:2] if slot.erase_size]
        if self.mcuboot["BOOT_MAX_IMG_SECTORS_AUTO"] and counts:
            return max(counts)
        return self.mcuboot.number("BOOT_MAX_IMG_SECTORS") or 128

    @property
    def _trailer_size(self) -> int:
        mcuboot, magic = self.mcuboot, _round_up(MAGIC_SIZE, self.alignment)
        if self.is_in_place or mcuboot["BOOT_UPGRADE_ONLY"]:
            return magic + 3 * self.alignment
        key = 32 if mcuboot["BOOT_ENCRYPT_ALG_AES_256"] else 16
        if mcuboot["BOOT_SWAP_SAVE_ENCTLV"]:
            key = 256 if mcuboot["BOOT_ENCRYPT_RSA"] else key + 65 + 32
        keys = 2 * _round_up(key, self.alignment) if mcuboot["BOOT_ENCRYPT_IMAGE"] else 0
        states = 2 if mcuboot["BOOT_SWAP_USING_OFFSET"] else 3
        return magic + 4 * self.alignment + keys + states * self._most_sectors * self.write_size

    def _spare_sectors(self) -> tuple[int, int] | None:
        """In each slot, for the two swaps that shift an image by a sector."""
        if self.mcuboot["BOOT_SWAP_USING_MOVE"]:
            return 1, 0
        return (0, 1) if self.mcuboot["BOOT_SWAP_USING_OFFSET"] else None

    def room(self, image: int) -> int:
        """For a signed image that can both start and be swapped."""
        sizes = [slot.size for slot in self.slots[2 * image :][:2]]
        if not (spares := self._spare_sectors()):
            return min(sizes) - self._trailer_size
        sector = max(max(sectors, default=1) for sectors in self._pair(image))
        usable = min(size - spare * sector for size, spare in zip(sizes, spares, strict=True))
        return usable - _round_up(self._trailer_size, sector)

    def _check_upgrades(self, image: int) -> None:
        names = f"slot{2 * image}_partition and slot{2 * image + 1}_partition"
        primary, secondary = self._pair(image)
        spares = self._spare_sectors()
        if not spares:
            same = self.slots[2 * image].size == self.slots[2 * image + 1].size
            require(same, f"this kind of upgrade needs {names} to be of one size")
        if not (primary and secondary):
            warn(f"the sectors of {names} are not checked: the flash has no erase-block-size")
            return
        count = max(len(primary), len(secondary))
        require(count <= self._most_sectors, f"CONFIG_BOOT_MAX_IMG_SECTORS must be {count} or more")
        largest = max(*primary, *secondary)
        if spares:
            require({*primary, *secondary} == {largest}, f"{names} need sectors of one size")
            is_move, allowed = spares[0], {0, 1}
            more = len(primary) - len(secondary) if is_move else len(secondary) - len(primary)
            version = self.mcuboot.text("include/generated/zephyr/app_version.h")
            if re.search(r"APP_VERSION_NUMBER +0x20[0-2]..\b", version):
                # Before 2.3, MCUboot also takes slots that differ by the trailer's sectors.
                trailer = _round_up(self._trailer_size, largest) // largest
                allowed.add(1 + trailer if is_move else 2 - trailer)
            larger = "first" if is_move else "second"
            require(
                more in allowed, f"{names} must be of one size, or the {larger} a sector larger"
            )
        elif scratch := self.used.get("scratch_partition"):
            self._sectors("scratch_partition")
            require(scratch.size >= largest, f"scratch_partition must hold {largest:#x} bytes")

    def check(self) -> None:
        mcuboot, areas = self.mcuboot, dict(self.used)
        if mcuboot["XIP"] and mcuboot["BUILD_OUTPUT_BIN"]:
            size = mcuboot.output("bin").stat().st_size
            areas["MCUboot"] = Partition(mcuboot.flash, mcuboot.number("FLASH_LOAD_OFFSET"), size)
        for one, other in combinations(areas, 2):
            require(not areas[one].overlaps(areas[other]), f"{one} overlaps {other}")
        for label, partition in self.used.items():
            if partition.flash == mcuboot.flash and mcuboot.number("FLASH_SIZE"):
                fits = partition.end <= 1024 * mcuboot.number("FLASH_SIZE")
                require(fits, f"{label} ends beyond the flash")
        if REVOCATIONS in self.used:
            self._sectors(REVOCATIONS)
        for image in range(0 if self.is_in_place else self.images):
            self._check_upgrades(image)

    def check_view(self, application: Built) -> None:
        """The application writes its upgrades, and its confirmation, by its own devicetree."""
        for label, theirs in application.partitions.items():
            if ours := self.used.get(label):
                reason = f"{label} is {ours} in MCUboot's devicetree, but {theirs} in its own"
                require(ours == theirs, f"{reason}. Give both images the same overlay")
            elif revocations := self.used.get(REVOCATIONS):
                require(not theirs.overlaps(revocations), f"its {label} overlaps {REVOCATIONS}")
        for setting, modes in (
            ("BOOT_DIRECT_XIP", ("DIRECT_XIP", "DIRECT_XIP_WITH_REVERT")),
            ("BOOT_SWAP_USING_OFFSET", ("SWAP_USING_OFFSET",)),
        ):
            expects = any(application[f"MCUBOOT_BOOTLOADER_MODE_{mode}"] for mode in modes)
            reason = f"they disagree on CONFIG_{setting}. Leave the mode to sysbuild.conf"
            require(expects == bool(self.mcuboot[setting]), reason)

    def slot_of(self, application: Built, is_main: bool) -> int:
        """The number of the slot for which it is linked. MCUboot starts image 0."""
        if not application["FLASH_LOAD_OFFSET"]:
            return 0
        offset, base = application.number("FLASH_LOAD_OFFSET"), "FLASH_BASE_ADDRESS"
        shares_flash = application.number(base) == self.mcuboot.number(base)
        numbers = range(0, 2) if is_main else range(2, len(self.slots))
        for number in numbers[:: 1 if self.is_in_place else 2]:
            slot = self.slots[number]
            if slot.offset == offset and shares_flash == (slot.flash == self.mcuboot.flash):
                return number
        require(is_main or self.images > 1, "CONFIG_UPDATEABLE_IMAGE_NUMBER leaves it no slot")
        raise MismatchError(
            f"it is linked at {application.number(base) + offset:#x}, which is not its slot. Check"
            " its zephyr,code-partition and CONFIG_USE_DT_CODE_PARTITION"
        )
