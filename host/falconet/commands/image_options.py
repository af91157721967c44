"""What the image commands have in common: options, numbers and passphrases."""

import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from falconet.errors import FalconetError
from falconet.image import files
from falconet.image.container import MAX_WORD, Image
from falconet.image.key_containers import Dialect
from falconet.image.keys import FALCON, Key, load_key
from falconet.image.signing import key_hash
from falconet.text import as_text

PASSPHRASE_VARIABLE = "FALCONET_PASSPHRASE"
FILE = click.Path(path_type=Path, dir_okay=False)
HELP = {"help_option_names": ["-h", "--help"]}


def option(*names: str, default: Any = None, **settings: Any) -> Callable[[Any], Any]:
    """An option with one value. click would take the last of several, and say nothing.

    Two files are an error. Of two other values the last counts, as in imgtool, with a warning.
    """

    def only(_context: click.Context, parameter: click.Parameter, values: tuple[Any, ...]) -> Any:
        if len(set(values)) > 1:
            repeated = f"{' or '.join(parameter.opts)} is given {len(values)} times"
            if parameter.type is FILE:
                raise click.UsageError(f"{repeated}, and takes one file")
            warn(f"{repeated}; the last one counts")
        return values[-1] if values else default

    return click.option(*names, multiple=True, callback=only, **settings)


passphrase_option = option(
    "--passphrase-file",
    type=FILE,
    help=f"Take the passphrase from this file's first line, not from {PASSPHRASE_VARIABLE}"
    " or a prompt.",
)
vendor_option = option("--vid", help="The vendor: a UUID, or a domain name.")
product_option = option("--cid", help="The product: a UUID, or a name under --vid.")
dialect_option = option(
    "--dialect",
    type=click.Choice([dialect.value for dialect in Dialect]),
    help="For PEM and DER: as oqs-provider (default), Bouncy Castle or its release 1.80 has keys.",
)


def keys_option(help: str, required: bool = True) -> Callable[[Any], Any]:
    return click.option(
        "-k", "--key", "keys", type=FILE, required=required, multiple=True, help=help
    )


def examples(*lines: str) -> str:
    return "\b\nExample:\n" + "\n".join(f"  falconet {line}" for line in lines)


def number(text: str) -> int:
    """A 32-bit number, for click, which reports the ValueError."""
    try:
        value = int(text, 0)
    except ValueError:
        raise ValueError(
            f"{text!r} is not a number; write it like 512 or 0x200, with no unit or leading zero"
        ) from None
    if not 0 <= value <= MAX_WORD:
        raise ValueError(f"{text} is not from 0 to {MAX_WORD:#x}")
    return value


def passphrase(file: Path | None, key: Path, *, new: bool = False) -> str:
    if file:
        with files.about(file):
            text = as_text(files.read(file, files.MAX_KEY_FILE_SIZE))
            if "\ufffd" in text or "\0" in text:  # else it is not the passphrase that was typed
                raise FalconetError("a passphrase file must be text, in UTF-8")
        text = text.partition("\n")[0].removesuffix("\r")
    elif PASSPHRASE_VARIABLE in os.environ:
        text = os.environ[PASSPHRASE_VARIABLE]
    elif sys.stdin.isatty():
        prompt = f"Passphrase for {key}"
        text = click.prompt(prompt, hide_input=True, confirmation_prompt=new, err=True)
    else:
        raise FalconetError(
            f"a passphrase is needed, and there is no terminal to ask; set {PASSPHRASE_VARIABLE}"
            " or give --passphrase-file"
        )
    if not text:
        raise FalconetError("the passphrase is empty")
    return text


def open_key(path: Path, passphrase_file: Path | None, *kinds: str) -> Key:
    return load_key(path, lambda: passphrase(passphrase_file, path), kinds or (FALCON,))


def warn(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)


def heeded_revocations(image: Image, trusted: Iterable[bytes], whose: str) -> list[str]:
    """The names of the trusted keys that the image revokes. Warns of any other that it names."""
    hashes = {key_hash(key) for key in trusted}
    for stranger in (each for each in image.contents.revoked if each not in hashes):
        warn(
            f"the image revokes key {stranger[:8].hex()}, which is not among {whose}. That does"
            " nothing unless a bootloader trusts it: check the file after --revoke"
        )
    return [each[:8].hex() for each in image.contents.revoked if each in hashes]
