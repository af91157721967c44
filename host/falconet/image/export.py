"""Public keys and images, written out for compilers and for people."""

import json
import textwrap
import uuid
from collections.abc import Sequence

from falconet.errors import FalconetError
from falconet.image import classical, comb
from falconet.image.algorithms import algorithm_of
from falconet.image.container import Image, Tlv
from falconet.image.signing import key_hash

C_TABLE_MARK = "public keys, from `falconet getpub`"

Facts = dict[str, str | int | bool | list[str] | None]


def _c_array(name: str, count: str, rows: Sequence[bytes]) -> str:
    lines = [f"alignas(4) const unsigned char {name}[{count}][{len(rows[0])}] = {{"]
    for row in rows:
        values = textwrap.wrap(" ".join(f"{byte:#04x}," for byte in row), 72)
        lines += ["    {", *(f"        {line}" for line in values), "    },"]
    return "\n".join([*lines, "};"])


def _c_combs(name: str, count: str, points: Sequence[bytes]) -> str:
    def words(number: int) -> str:
        return ", ".join(f"{number >> shift & 0xFFFFFFFF:#010x}" for shift in range(0, 256, 32))

    combs = [comb.of_generator(), *map(comb.of_key, points)]
    lines = [
        "#include <stdint.h>",
        f"const uint32_t {name}[1 + {count}][{len(combs[0])}][2][8] = {{",
    ]
    for each in combs:
        entries = (f"        {{{{{words(x)}}},\n         {{{words(y)}}}}}," for x, y in each)
        lines += ["    {", *entries, "    },"]
    return "\n".join([*lines, "};"])


def c_table(
    keys: Sequence[bytes],
    suffix: str = "",
    classical_keys: Sequence[bytes] = (),
    ids: tuple[bytes | None, bytes | None] = (None, None),
) -> str:
    """C that defines the public keys and their hashes, in the order given."""
    algorithms = {algorithm_of(key) for key in keys}
    if len(algorithms) > 1:
        raise FalconetError("the keys mix Falcon-512 and Falcon-1024; a table holds one degree")
    if len({*keys, *classical_keys}) < len(keys) + len(classical_keys):
        raise FalconetError("two of the files hold the same key; name each key once")
    (algorithm,) = algorithms
    count = f"FALCON_KEY_COUNT{suffix.upper()}"
    parts = [
        f"/* {algorithm} {C_TABLE_MARK}. For one translation unit. */",
        "#include <stdalign.h>",
        f"#define FALCON_KEY_LOGN{suffix.upper()} {algorithm.logn}\n#define {count} {len(keys)}",
        _c_array(f"falcon_pub_keys{suffix}", count, keys),
        _c_array(f"falcon_pub_key_hashes{suffix}", count, [key_hash(key) for key in keys]),
    ]
    if classical_keys:
        count = f"FALCON_CLASSICAL_KEY_COUNT{suffix.upper()}"
        points, hashes = (list(map(form, classical_keys)) for form in (classical.point, key_hash))
        parts += [
            f"#define {count} {len(classical_keys)}",
            _c_array(f"falcon_classical_keys{suffix}", count, points),
            _c_array(f"falcon_classical_key_hashes{suffix}", count, hashes),
            _c_combs(f"falcon_classical_combs{suffix}", count, points),
        ]
    for name, id in zip(("VENDOR", "PRODUCT"), ids, strict=True):
        if id:
            values = ", ".join(f"{byte:#04x}" for byte in id)
            parts.append(f"#define FALCON_{name}_ID{suffix.upper()} {{{values}}}")
    return "\n\n".join(parts) + "\n"


def facts(image: Image, file_size: int) -> Facts:
    contents, size = image.contents, len(image.encode())
    known: Facts = {
        "format_version": int(contents.format),
        "algorithm": str(image.algorithm),
        "version": str(contents.version),
        "security_counter": contents.counter,
        "rom_fixed": contents.address,
        "header_size": contents.header_size,
        "payload_size": len(contents.payload),
        "image_size": size,
        "bytes_after_image": file_size - size,
        "revoked": [revoked.hex() for revoked in contents.revoked],
        "hash": image.hash_tlv.name,
        "digest": image.digest.hex(),
        "digest_matches": None if image.is_encrypted else image.digest_matches,
        "key_hash": image.key_hash.hex(),
    }
    for name, id in (("vendor", contents.vendor), ("product", contents.product)):
        if id:
            known[name] = str(uuid.UUID(bytes=id))
    if image.classical:
        known |= {
            "classical": image.method.kind + ", pure" * image.method.pure,
            "classical_key": image.classical.key_hash.hex(),
            "classical_key_format": "full" if image.embedded_key else "hash",
            "encryption": f"AES-{contents.aes_bits}" if contents.aes_bits else None,
            "key_wrapping": (
                Tlv(image.wrapping).name.removeprefix("WRAPPED_") if image.wrapped_key else None
            ),
            "bootable": contents.bootable,
            "further_tlvs": [f"{kind:#x}: {value.hex()}" for kind, value in contents.extra],
        }
    return known


def render(known: Facts, format: str) -> str:
    if format == "json":
        return json.dumps(known, indent=2) + "\n"
    if format == "yaml":
        return "".join(f"{name}: {json.dumps(value)}\n" for name, value in known.items())
    lines = []
    for name, value in known.items():
        if isinstance(value, bool):
            value = "yes" if value else "NO"
        elif name == "digest_matches":
            value = "unknown: the payload is encrypted"
        elif isinstance(value, int) and name != "format_version":
            value = f"{value} ({value:#x})"
        elif isinstance(value, list):
            value = ", ".join(value)
        lines.append(f"{name.replace('_', ' ') + ':':19}{value or 'none'}\n")
    return "".join(lines) + "The signature was not checked: `falconet verify` does that.\n"
