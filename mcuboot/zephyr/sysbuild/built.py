"""What one image of a sysbuild has left in its build folder."""

import pickle
import re
from pathlib import Path
from typing import Any, NamedTuple


class MismatchError(Exception):
    """MCUboot would not start an image, or not take it as an upgrade."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise MismatchError(reason)


def warn(doubt: str) -> None:
    print(f"Falconet: warning: {doubt}")


class Partition(NamedTuple):
    flash: str  # the path of its node
    offset: int
    size: int
    write_size: int | None = None
    erase_size: int | None = None

    @classmethod
    def of(cls, node: Any) -> "Partition":
        flash, (place, *_) = node.parent.parent, node.regs
        sizes = (flash.props.get(f"{kind}-block-size") for kind in ("write", "erase"))
        return cls(flash.path, place.addr, place.size, *(each and each.val for each in sizes))

    @property
    def end(self) -> int:
        return self.offset + self.size

    def overlaps(self, other: "Partition") -> bool:
        return self.flash == other.flash and self.offset < other.end and other.offset < self.end

    def __str__(self) -> str:
        return (
            f"{self.size:#x} bytes at {self.offset:#x} of {self.flash}, with write-block-size"
            f" {self.write_size} and erase-block-size {self.erase_size}"
        )


class Built:
    def __init__(self, name: str) -> None:
        self.name, self.files = name, Path(name, "zephyr")
        self._settings = dict(re.findall(r'(?m)^CONFIG_(\w+)="?(.*?)"?$', self.text(".config")))
        tree = pickle.loads((self.files / "edt.pickle").read_bytes())
        self.partitions = {
            label: Partition.of(node)
            for node in tree.nodes
            if node.parent and "fixed-partitions" in node.parent.compats and node.regs
            for label in node.labels or [node.path]
        }
        flash = tree.chosen_node("zephyr,flash")
        self.flash: str = flash.path if flash else ""

    def __getitem__(self, setting: str) -> str:
        """Empty if Kconfig has not set it."""
        return str(self._settings.get(setting, ""))

    def number(self, setting: str) -> int:
        return int(self[setting] or "0", 0)

    def text(self, file: str) -> str:
        return (self.files / file).read_text(encoding="utf-8")

    @property
    def falcon_keys(self) -> list[str]:
        """Those that MCUboot trusts, or the one that signs an application."""
        listed = self.text("../falconet-keys.txt").strip().replace("\\;", ";")
        return listed.split(";") if listed else []

    def output(self, suffix: str) -> Path:
        return self.files / f"{self['KERNEL_BIN_NAME']}.{suffix}"
