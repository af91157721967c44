/* Applications compile this file too, so it must not depend on the Falcon library. */
#include "image.h"

#include <string.h>

#include "algorithms.h"

/*
 * A bootloader without P-256 need not parse hybrid images, unless it may have to keep one for its
 * predecessor. An application must: it may be one.
 */
#if defined(BOOT_HYBRID) && !BOOT_HYBRID && !BOOT_REPLACEABLE
#define IS_HYBRID(image) false
#else
#define IS_HYBRID(image) ((image)->format == BOOT_FORMAT_HYBRID)
#endif

/* The header's words. */
enum { MAGIC, ADDRESS, AREA_SIZES, PAYLOAD_SIZE, FLAGS, RELEASE, BUILD, RESERVED, HEADER_WORDS };

enum tlv {
    TLV_KEY_HASH = 0x0001,
    TLV_SHA256 = 0x0010,
    TLV_SHA512 = 0x0012,
    TLV_ECDSA = 0x0022,
    TLV_COUNTER = 0x0050,
    TLV_VENDOR = 0x0074,
    TLV_PRODUCT = 0x0075,
    TLV_AREA = 0x6907,
    TLV_PROTECTED_AREA = 0x6908,
    TLV_FORMAT = 0xFAC0,
    TLV_REVOKED = 0xFAC1,
    TLV_SIGNATURE = 0xFAC2,
    TLV_SIGNER = 0xFAC3,
};

#define SIZES(number, logn, sha, key, signature, verifier) [(number)-1] = {(sha) / 8, signature},
static const struct sizes {
    uint16_t hash, signature;
} sizes_by_algorithm[] = {BOOT_ALGORITHMS(SIZES)};

enum {
    ROM_FIXED = 0x100,
    TLV_HEAD = 4,
    SHA256_SIZE = 32,
    LONGEST_ECDSA = 72,
    FIRST_VECTORS = 8, /* the stack pointer and the reset handler */
};

#define BOOT_IMAGE_MAGIC 0x96F3B83Du

bool boot_source_read(const struct boot_source *source, uint32_t address, void *bytes, uint32_t len)
{
    //@ calls read_flash;
    if (!source->read(address, bytes, len))
        return false;
    /*@ loop invariant WRITTEN(BYTES, len) && STAYS_WRITTEN;
        loop assigns i, ALL(BYTES, len); */
    for (size_t i = 0; i < sizeof source->excerpts / sizeof *source->excerpts; i++) {
        const struct boot_excerpt *kept = &source->excerpts[i];
        const uint32_t first = address > kept->address ? address : kept->address;
        const uint32_t into_read = first - address, into_kept = first - kept->address;
        if (into_read < len && into_kept < kept->len)
            memcpy((uint8_t *)bytes + into_read, kept->bytes + into_kept,
                   len - into_read < kept->len - into_kept ? len - into_read
                                                           : kept->len - into_kept);
    }
    return true;
}

/* A walk through an area of TLVs. */
struct walk {
    const struct boot_source *source;
    uint32_t next, end;
    bool unreadable;
};

/* No bytes are swapped: the format is little-endian, like every machine that this runs on. */
static uint32_t word_at(struct walk *walk, uint32_t address)
{
    uint32_t word = 0;
    walk->unreadable |= !boot_source_read(walk->source, address, &word, sizeof word);
    return word;
}

/* Steps over the next TLV if it has this type and length. Returns its value's address, or 0. */
static uint32_t take(struct walk *walk, enum tlv type, uint32_t len)
{
    const uint32_t value = walk->next + TLV_HEAD;
    if (walk->end - walk->next < TLV_HEAD + len ||
        word_at(walk, walk->next) != ((uint32_t)type | len << 16))
        return 0;
    walk->next = value + len;
    return value;
}

/* Enters the area of TLVs that starts here. `size` includes the area's own type and length. */
static bool enter(struct walk *walk, enum tlv type, uint32_t size)
{
    if (size < TLV_HEAD || size > walk->end - walk->next ||
        word_at(walk, walk->next) != ((uint32_t)type | size << 16))
        return false;
    walk->end = walk->next + size;
    walk->next += TLV_HEAD;
    return true;
}

static bool parse_protected(struct walk *walk, uint32_t size, struct boot_image *image)
{
    if (!enter(walk, TLV_PROTECTED_AREA, size))
        return false;
    const uint32_t format = take(walk, TLV_FORMAT, 4), counter = take(walk, TLV_COUNTER, 4);
    if (format == 0 || counter == 0)
        return false;
    const uint32_t kind = word_at(walk, format);
    image->format = kind & 0xFFFF;
    image->algorithm = kind >> 16;
    if (image->algorithm - 1 >= sizeof sizes_by_algorithm / sizeof *sizes_by_algorithm)
        return false;
    const struct sizes *sizes = &sizes_by_algorithm[image->algorithm - 1];
    image->counter = word_at(walk, counter);

    image->vendor = take(walk, TLV_VENDOR, BOOT_UUID_SIZE);
    image->product = take(walk, TLV_PRODUCT, BOOT_UUID_SIZE);
    for (uint32_t keys = 1; keys <= BOOT_MOST_REVOKED && image->revoked == 0; keys++) {
        image->revoked = take(walk, TLV_REVOKED, keys * sizes->hash);
        image->revoked_len = image->revoked != 0 ? keys * sizes->hash : 0;
    }
    if (IS_HYBRID(image)) {
        image->key_hash = take(walk, TLV_SIGNER, sizes->hash);
        image->signature = take(walk, TLV_SIGNATURE, sizes->signature);
        return image->key_hash != 0 && image->signature != 0 && walk->next == walk->end;
    }
    const bool is_named = (image->vendor | image->product) != 0;
    return image->format == (is_named ? BOOT_FORMAT_NAMED : BOOT_FORMAT_PLAIN) &&
           walk->next == walk->end;
}

/* The digest, a key's hash and a signature. In a hybrid image the last two are ECDSA's. */
static bool parse_unprotected(struct walk *walk, struct boot_image *image)
{
    struct sizes sizes = sizes_by_algorithm[image->algorithm - 1];
    if (IS_HYBRID(image)) {
        const uint32_t rest = 4 * TLV_HEAD + 2 * SHA256_SIZE;
        if (walk->end - walk->next < rest)
            return false;
        image->classical_len = (word_at(walk, walk->next) >> 16) - rest;
        if (image->classical_len > LONGEST_ECDSA)
            return false;
        sizes = (struct sizes){SHA256_SIZE, (uint16_t)image->classical_len};
    }
    if (!enter(walk, TLV_AREA, 4 * TLV_HEAD + 2u * sizes.hash + sizes.signature))
        return false;
    image->hash_size = sizes.hash;
    image->digest = take(walk, sizes.hash == SHA256_SIZE ? TLV_SHA256 : TLV_SHA512, sizes.hash);
    const uint32_t key_hash = take(walk, TLV_KEY_HASH, sizes.hash);
    if (IS_HYBRID(image)) {
        image->classical_key_hash = key_hash;
        image->classical_signature = take(walk, TLV_ECDSA, sizes.signature);
    } else {
        image->key_hash = key_hash;
        image->signature = take(walk, TLV_SIGNATURE, sizes.signature);
    }
    if (walk->next != walk->end)
        return false;
    image->len = walk->end - image->start;
    walk->unreadable |= !boot_source_read(walk->source, image->digest, image->id, sizeof image->id);
    return true;
}

static enum boot_verdict parse(const struct boot_storage *storage, uint32_t home, struct walk *walk,
                               struct boot_image *image)
{
    const uint32_t start = image->start, room = storage->slot_size;
    uint32_t header[HEADER_WORDS];
    if (!boot_source_read(walk->source, start, header, sizeof header))
        return BOOT_UNREADABLE;
    if (header[MAGIC] != BOOT_IMAGE_MAGIC)
        return BOOT_NO_IMAGE;

    const uint32_t header_size = header[AREA_SIZES] & 0xFFFF, payload_size = header[PAYLOAD_SIZE];
    const uint32_t protected_size = header[AREA_SIZES] >> 16, release = header[RELEASE];
    /* The payload is bounded first, so that the sum cannot wrap. */
    if (payload_size > room || header_size + payload_size > room ||
        header_size < BOOT_HEADER_SIZE || payload_size < FIRST_VECTORS ||
        (header_size | payload_size) % 4 != 0 || (header[FLAGS] & ~(uint32_t)ROM_FIXED) != 0 ||
        header[RESERVED] != 0)
        return BOOT_MALFORMED;
    if (header[ADDRESS] != (header[FLAGS] == ROM_FIXED ? home : 0))
        return BOOT_MISPLACED;

    image->release = release << 24 | (release & 0xFF00) << 8 | release >> 16;
    image->build = header[BUILD];
    image->vectors = home + header_size;
    image->signed_len = header_size + payload_size + protected_size;
    image->reset_vector = start + header_size + 4;
    image->tlvs = start + header_size + payload_size;
    const uint32_t reset_handler = word_at(walk, image->reset_vector);
    if (image->vectors % storage->vector_alignment != 0)
        return BOOT_MISALIGNED;
    if (reset_handler % 2 == 0 || reset_handler - image->vectors >= payload_size)
        return BOOT_MISPLACED;

    walk->next = image->tlvs;
    walk->end = start + room;
    if (!parse_protected(walk, protected_size, image))
        return BOOT_MALFORMED;
    walk->end = start + room;
    return parse_unprotected(walk, image) ? BOOT_GOOD : BOOT_MALFORMED;
}

enum boot_verdict boot_image_parse_from(const struct boot_source *source,
                                        const struct boot_storage *storage, uint32_t slot,
                                        struct boot_image *image)
{
    struct walk walk = {.source = source};
    memset(image, 0, sizeof *image);
    image->area = slot;
    image->start = storage->slot[slot];
    const enum boot_verdict verdict =
        parse(storage, storage->slot[boot_installs(storage) ? 0 : slot], &walk, image);
    return walk.unreadable ? BOOT_UNREADABLE : verdict;
}

enum boot_verdict boot_image_parse(const struct boot_storage *storage, uint32_t slot,
                                   struct boot_image *image)
{
    const struct boot_source source = {.read = storage->read};
    return boot_image_parse_from(&source, storage, slot, image);
}

uint32_t boot_image_tlv_offset(const uint8_t header[BOOT_HEADER_SIZE])
{
    uint32_t words[HEADER_WORDS];
    memcpy(words, header, sizeof words);
    return (words[AREA_SIZES] & 0xFFFF) + words[PAYLOAD_SIZE];
}

bool boot_image_peek(const uint8_t *start, uint32_t len, uint32_t *address)
{
    uint32_t header[HEADER_WORDS];
    if (len < sizeof header)
        return false;
    memcpy(header, start, sizeof header);
    const uint32_t header_size = header[AREA_SIZES] & 0xFFFF;
    *address = header[ADDRESS];
    if (*address == 0 && header_size + FIRST_VECTORS <= len)
        memcpy(address, start + header_size + 4, sizeof *address);
    return header[MAGIC] == BOOT_IMAGE_MAGIC;
}
