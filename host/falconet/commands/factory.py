"""`falconet factory`."""

from pathlib import Path

import bincopy
import click

from falconet import atomic, records
from falconet.commands import outputs
from falconet.commands.image_options import FILE, heeded_revocations
from falconet.errors import FalconetError
from falconet.image import files, parse
from falconet.image.bootloader_layout import SERVICES_AT, Layout, falcon_keys
from falconet.image.factory import compose, start_of_flash
from falconet.image.programs import HEX_SUFFIXES, read_memory
from falconet.sim.image import Image

SERVICES_MAGIC = b"FBV"


def _is_factory_file(path: Path, _start: bytes) -> bool:
    try:
        memory = read_memory(path)
    except FalconetError:
        return False
    return memory.data.startswith(SERVICES_MAGIC, SERVICES_AT) and memory.gap_size > 0


@click.command(epilog="\b\nExample:\n  falconet factory bootloader.elf signed.bin factory.hex")
@click.argument("bootloader", type=FILE)
@click.argument("image", type=FILE)
@click.argument("output", type=FILE)
@click.option(
    "--first-stage",
    type=(FILE, FILE),
    metavar="ELF SIGNED",
    help="With two stages: first_stage.elf, and BOOTLOADER as an image that a root key has signed.",
)
@outputs.force_option
def factory(
    bootloader: Path, image: Path, output: Path, first_stage: tuple[Path, Path] | None, force: bool
) -> None:
    """Joins a bootloader, a signed image and its confirmation in one HEX file.

    Erase the whole chip before writing the file. The image is checked against the bootloader's
    keys and flash map. Its security counter and revocations are in force from the first boot.
    """
    if output.suffix.lower() not in HEX_SUFFIXES:
        raise FalconetError(f"{output} would be Intel HEX; give it a name that ends in .hex")
    outputs.check(output, (bootloader, image, *(first_stage or ())), _is_factory_file, force)
    program = Image(bootloader)
    layout, start = Layout.of(program), None
    if layout.is_first_stage or (layout.stages == 2 and not first_stage):
        raise FalconetError(
            f"{bootloader} is one of two stages; write `falconet factory --first-stage"
            " first_stage.elf SIGNED_BOOTLOADER bootloader.elf IMAGE OUTPUT`"
        )
    if first_stage:
        first, signed = Image(first_stage[0]), first_stage[1]
        Layout.of(first)  # so that this failure is not laid at the image's door
        with files.about(signed):
            data = read_memory(signed).data
            start = start_of_flash(program, first, data)
        heeded_revocations(parse(data), falcon_keys(first), f"the keys of {first.path}")
    with files.about(image):
        data = read_memory(image).data
        pieces = compose(program, data, start)
    heeded_revocations(parse(data), falcon_keys(program), f"the keys of {bootloader}")
    file = bincopy.BinFile()
    for address, data in pieces:
        file.add_binary(data, address)
    atomic.write(output, file.as_ihex(records.BYTES_A_RECORD))
    click.echo(f"Wrote {output}, with the image at {pieces[-1][0]:#010x} and confirmed")
