"""The C that reads untrusted bytes stays in bounds, never overflows, and reads nothing unwritten.

Eva follows every input at once where sizes are fixed. WP takes the functions that need a relation
between a position and a length. A contract that one proof relies on is the subject of another.
"""

from evidence.proofs.parsers.frama_c import HARNESSES, Eva, Proof, Wp

__all__ = ["PROOFS", "Proof"]

DEGREES = 10
SPONGE = "falcon_keccak_permute_portable falcon_sponge_absorb falcon_sponge_squeeze"
ARITHMETIC = """falcon_block_ntt_forward_portable falcon_block_ntt_multiply_portable
    falcon_block_ntt_inverse_portable falcon_hash_to_point_ct_split"""
DECODERS = "falcon_decode_public falcon_decode_signature"
UNROLLED = "-eva-slevel 4 -eva-plevel 1024 -eva-min-loop-unroll 1400"

LIBRARY: list[Proof] = [
    Wp(
        "sponge",
        "sponge_loops",
        "falcon_sponge_absorb falcon_sponge_squeeze",
        inlined="next_piece with_room",
    ),
    Eva(
        "sponge's lanes",
        "sponge_loops",
        "falcon_keccak_permute_portable",
        options="-eva-min-loop-unroll 5",
        quick=True,
    ),
    Wp(
        "compressed signature, hash to point",
        "any_length",
        """falcon_find_s2 read_bits falcon_unpack_compressed_portable
            falcon_sift_samples_portable falcon_hash_to_point""",
        inlined="low_bits rest_of_byte big_endian16 signature_logn signature_has_type",
    ),
    Eva(
        "decoders",
        "verification",
        DECODERS,
        given="falcon_unpack_compressed_portable",
        options=f"""{UNROLLED} -main decoders
            -eva-split-return-function falcon_unpack_mod_q_portable:0""",
        accepts=DEGREES * 5,
    ),
    Eva(
        "reduction",
        "verification",
        "reduce_by",
        options=f"{UNROLLED} -main reduction",
        quick=True,
    ),
    Eva(
        "NTT, constant-time hash to point",
        "verification",
        ARITHMETIC,
        given=f"reduce_by {SPONGE}",
        options=f"{UNROLLED} -main arithmetic",
        accepts=DEGREES,
    ),
    Eva(
        "verification",
        "verification",
        """falcon_verify falcon_verify_prepared falcon_prepare_pubkey falcon_verify_start
            shake256_inject falcon_verify_finish falcon_verify_prepared_finish""",
        given=f"{SPONGE} {ARITHMETIC} {DECODERS} falcon_hash_to_point",
        options="""-eva-slevel 4 -eva-plevel 1024
            -eva-subdivide-non-linear-function less_nearest_multiple:64""",
        accepts=DEGREES * 5 + 16,  # falcon_verify_start takes no key, so any header will do
        quick=True,
    ),
    Wp(
        "NIST's signed message",
        "signed_message",
        "falcon_nist_open falcon_nist_verify_detached verify_padded verify_compressed",
        inlined="nist_check_arguments logn_is_supported",
    ),
]

IMAGES: list[Proof] = [
    Eva(
        "image parser",
        "image_memory",
        "boot_image_parse boot_image_parse_from",
        given="boot_source_read",
        options="-eva-slevel 10",
        accepts=2,
        quick=True,
    ),
    Wp(
        "image within its slot",
        "image_slot",
        "word_at take enter parse_protected parse_unprotected parse",
        options="-ulevel 9",
        is_for_contracts_alone=True,
    ),
    Wp(
        "excerpts, uploads",
        "flash_loops",
        "boot_source_read boot_upload_begin boot_upload_write",
        inlined="boot_storage_for boot_holds_bootloaders fits",
    ),
    Eva(
        "SHA-2's rounds",
        "sha2_padding",
        "absorb_256 absorb_512",
        options="-main rounds -eva-min-loop-unroll 80",
        quick=True,
    ),
    Eva(
        "SHA-2's padding",
        "sha2_padding",
        "boot_sha256_finish boot_sha512_finish",
        given="absorb_256 absorb_512",
        options="-eva-min-loop-unroll 128",
    ),
    Wp("DER", "der", "read_scalar read_signature", quick=True),
    Eva(
        "P-256",
        "der",
        "boot_p256_verify",
        given="read_signature",
        options="-eva-min-loop-unroll 260 -eva-slevel-function boot_p256_verify:4,read_signature:4",
        accepts=2,
    ),
]


def _image_checks(degree: int, is_hybrid: bool) -> list[Proof]:
    kind = f"{'hybrid ' * is_hybrid}Falcon-{degree}"
    macros = f"-DBOOT_ALGORITHM=BOOT_FALCON_{degree} -DBOOT_HYBRID={is_hybrid:d}"
    options = """-eva-split-limit 1000 -eva-split-return-function read_flash:0,boot_source_read:0
        -eva-slevel-function holds:4,boot_source_read:4"""
    classical = ",finish_classical_digest:4,check_classical:1000" if is_hybrid else ""
    return [
        Wp(f"image's hash, {kind}", "image_check", "hash_image", macros=macros),
        Eva(
            f"image's contents, {kind}",
            "image_check",
            "check_contents",
            given="boot_source_read boot_image_parse_from hash_image",
            options=f"{options} -main contents",
            macros=macros,
        ),
        Eva(
            f"image's keys, {kind}",
            "image_check",
            "boot_verify",
            given="boot_source_read check_contents",
            options=f"{options},read_flash:4,check_signature:4{classical}",
            macros=macros,
            accepts=32,
        ),
    ]


def _mcuboot_hook(logn: int) -> list[Proof]:
    kind, port = f"MCUboot's hook, Falcon-{1 << logn}", "tests/mcuboot"
    macros = f"-DFALCON_KEY_LOGN={logn} -I{HARNESSES} -I{port}/port -I{port}/stand_in"
    options = """-eva-slevel 4 -eva-split-return-function
        read_flash:0,flash_area_read:0,falconet_slot_read:0,read_key:0,check:0"""
    return [
        Eva(
            f"loops of {kind}",
            "mcuboot_hook",
            "hash falconet_revocation_count",
            options=f"{options} -main loops -eva-domains symbolic-locations",
            macros=macros,
        ),
        Eva(
            kind,
            "mcuboot_hook",
            "boot_image_check_hook",
            given="hash falconet_revocation_count",
            options=f"""{options} -eva-ilevel 40
                -eva-slevel-function is_authentic:100,read_key:100,read_claims:1000""",
            quick=True,
            macros=macros,
            accepts=4,
        ),
    ]


RECOVERY: list[Proof] = [
    Eva(
        "serial framing",
        "serial",
        "boot_smp_receive boot_smp_send",
        options="-eva-slevel-function boot_smp_send:40,end_line:10",
        quick=True,
    ),
    Wp(
        "CBOR",
        "cbor_items",
        """read_item boot_cbor_find put_byte boot_cbor_put boot_cbor_put_string boot_cbor_put_text
            boot_cbor_put_number boot_cbor_put_flag""",
        inlined="remaining is_nested",
        quick=True,
    ),
    Eva(
        "recovery's commands",
        "commands",
        """boot_recovery_receive list mark echo describe_bootloader take_piece start_upload
            objection_to boot_image_peek boot_decide boot_area_start boot_area_finish forget""",
        given="boot_image_parse_from boot_verify boot_upload_write",
        options="""-eva-min-loop-unroll 2 -eva-slevel-function
            begin_upload:10,take_piece:10,upload:4,mark:10,echo:4,describe_bootloader:4""",
    ),
]

PROOFS = [
    *LIBRARY,
    *IMAGES,
    *(
        each
        for degree in (512, 1024)
        for hybrid in (False, True)
        for each in _image_checks(degree, hybrid)
    ),
    *RECOVERY,
    *_mcuboot_hook(9),
    *_mcuboot_hook(10),
]
