"""`falconet verify` and `falconet dumpinfo`."""

from pathlib import Path

import click

from falconet import atomic
from falconet.commands import image_options, outputs
from falconet.commands.image_options import FILE, HELP, examples, option
from falconet.errors import FalconetError
from falconet.image import classical, encryption, export, files, parse, signing
from falconet.image.keys import FALCON
from falconet.image.memory import Memory
from falconet.image.programs import read_memory


def _ask(
    bootloader: Path, running: Path | None, imgfile: Path, update: Memory
) -> tuple[str, list[bytes]]:
    """What the bootloader would do with the update, and its Falcon keys. Raises at a refusal."""
    # Here, since a release server need not install the emulator.
    from falconet.image import factory, verdict
    from falconet.image.bootloader_layout import Layout, falcon_keys
    from falconet.sim.image import Image as Program

    program, device = Program(bootloader), []
    layout = Layout.of(program)
    if running:
        with files.about(running):
            device = factory.compose(program, read_memory(running).data)
    with files.about(imgfile):
        slot = verdict.accepting_slot(program, update.data, device)
    if update.address not in (None, layout.slots[slot], layout.homes[slot]):
        image_options.warn(
            f"{imgfile} has the address {update.address:#x}, which is not that slot's"
        )
    where = f"that runs {running}" if running else "with no counter and no revoked key"
    return f"{bootloader} would accept it in slot {slot}, on a device {where}", falcon_keys(program)


@click.command(
    context_settings=HELP,
    epilog=examples(
        "verify -k release.pub signed.bin",
        "verify -k release.pub -k p256.pem hybrid.bin",
        "verify --bootloader bootloader.elf --running last.bin signed.bin",
    ),
)
@image_options.keys_option(
    "A public or private key. Repeat it to accept any of several. A hybrid image needs a Falcon key"
    " and a classical one.",
    required=False,
)
@option("--bootloader", type=FILE, help="Ask this ELF file of our bootloader or first stage.")
@option("--running", type=FILE, help="For --bootloader: the image that the device has confirmed.")
@option("--decrypt", type=FILE, help="The private key that an encrypted image is for.")
@image_options.passphrase_option
@click.argument("imgfile", type=FILE)
def verify(
    keys: tuple[Path, ...],
    bootloader: Path | None,
    running: Path | None,
    decrypt: Path | None,
    passphrase_file: Path | None,
    imgfile: Path,
) -> None:
    """Check that a key signed an image, or that a bootloader would accept it."""
    if not (keys or bootloader):
        raise click.UsageError("name the trusted keys with -k (--key), or give --bootloader")
    if running and not bootloader:
        raise click.UsageError("--running needs --bootloader")
    if decrypt and bootloader:
        raise click.UsageError("leave out --decrypt: our bootloader takes no encrypted image")
    public = [
        image_options.open_key(key, passphrase_file, FALCON, *classical.SIGNING).public
        for key in keys
    ]
    device_key = None
    if decrypt:
        device_key = image_options.open_key(decrypt, passphrase_file, *classical.ENCRYPTING).private
        if not device_key:
            raise FalconetError(f"{decrypt} is a public key; --decrypt needs the private one")
    with files.about(imgfile):
        memory = read_memory(imgfile)
        data = memory.data
        if device_key:
            image = encryption.decrypt(parse(data), device_key)
            signing.check_image(image, *public)
        else:
            image = signing.verify_image(data, *public) if public else parse(data)
    accepted, trusted = _ask(bootloader, running, imgfile, memory) if bootloader else (None, public)
    revoked = image_options.heeded_revocations(image, trusted, f"the keys of {bootloader or '-k'}")
    if extra := len(data) - len(image.encode()):
        image_options.warn(f"{extra} bytes follow the image, and are not signed")
    # imgtool's first three lines, which scripts look for.
    click.echo("Image was correctly validated")
    click.echo(f"Image version: {image.contents.version}")
    click.echo(f"Image digest: {image.digest.hex()}")
    click.echo(f"Security counter: {image.contents.counter}")
    click.echo(f"{image.algorithm} signature: valid, by key {image.key_hash[:8].hex()}")
    if image.classical:
        signer = image.classical.key_hash[:8].hex()
        click.echo(f"{image.method.kind} signature: valid, by key {signer}")
    for name in revoked:
        click.echo(f"Revokes key {name}")
    if accepted:
        click.echo(accepted)


@click.command(context_settings=HELP, epilog=examples("dumpinfo -f json signed.bin"))
@option("-o", "--outfile", type=FILE, help="Write here, not to standard output.")
@option(
    "-f",
    "--format",
    type=click.Choice(["human", "yaml", "json"]),
    help="The default is human, and yaml with -o.",
)
@click.option("-s", "--silent", is_flag=True, help="Print nothing.")
@outputs.force_option
@click.argument("imgfile", type=FILE)
def dumpinfo(
    outfile: Path | None, format: str | None, silent: bool, force: bool, imgfile: Path
) -> None:
    """Show what an image says about itself."""
    with files.about(imgfile):
        data = read_memory(imgfile).data
        facts = export.facts(parse(data), len(data))
    if outfile:
        outputs.check(outfile, [imgfile], outputs.is_description, force)
        atomic.write(outfile, export.render(facts, format or "yaml"))
    elif not silent:
        click.echo(export.render(facts, format or "human"), nl=False)
