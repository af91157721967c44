#include "verify.h"

#include "succession.h"

/*
 * An application may have its interrupts masked during a read, so reads are short. Each call of a
 * hash must bring its code and constants from flash again, so it gets several pieces at once.
 */
#define PIECE 512u
#define BATCH (4 * PIECE)

static bool holds(const struct boot_source *source, uint32_t address, const uint8_t *expected,
                  uint32_t len)
{
    uint8_t found[BOOT_HASH_SIZE];
    return address != 0 && boot_source_read(source, address, found, len) &&
           memcmp(found, expected, len) == 0;
}

/* The index of the key whose hash lies at this address, or the number of keys. */
static uint32_t find_key(const struct boot_source *source, const struct boot_keys *keys,
                         uint32_t address)
{
    uint32_t key = 0;
    //@ loop invariant key <= keys->count;
    while (key < keys->count && !holds(source, address, keys->hashes[key], BOOT_HASH_SIZE))
        key++;
    return key;
}

static uint32_t keys_revoked_by(const struct boot_source *source, const struct boot_image *image,
                                const struct boot_keys *keys)
{
    uint32_t revoked = 0;
    for (uint32_t offset = 0; offset < image->revoked_len; offset += BOOT_HASH_SIZE) {
        uint32_t key = find_key(source, keys, image->revoked + offset);
        if (key < keys->count)
            revoked |= 1u << key;
    }
    return revoked;
}

static bool is_ours(const struct boot_source *source, const struct boot_image *image,
                    const struct boot_keys *keys)
{
    return (keys->vendor == NULL || holds(source, image->vendor, keys->vendor, BOOT_UUID_SIZE)) &&
           (keys->product == NULL || holds(source, image->product, keys->product, BOOT_UUID_SIZE));
}

#if BOOT_HYBRID

static uint32_t find_classical_key(const struct boot_source *source, const struct boot_keys *keys,
                                   uint32_t address)
{
    uint32_t key = 0;
    //@ loop invariant key <= keys->classical_count;
    while (key < keys->classical_count &&
           !holds(source, address, keys->classical_hashes[key], BOOT_P256_DIGEST_SIZE))
        key++;
    return key;
}

/* ECDSA's digest also covers Falcon's signature. `state` has hashed the whole blocks before it. */
static bool finish_classical_digest(const struct boot_source *source,
                                    const struct boot_image *image, uint32_t state[8],
                                    uint8_t tail[BATCH], struct boot_digest *digest)
{
    _Static_assert(BOOT_SHA256_BLOCK + BOOT_SIGNATURE_SIZE <= BATCH, "the tail must fit");
    const uint32_t len =
        (image->signed_len - BOOT_SIGNATURE_SIZE) % BOOT_SHA256_BLOCK + BOOT_SIGNATURE_SIZE;
    if (!boot_source_read(source, image->start + image->signed_len - len, tail, len))
        return false;
    boot_sha256_blocks(state, tail, len / BOOT_SHA256_BLOCK);
    boot_sha256_finish(state, digest->classical, tail + (len - len % BOOT_SHA256_BLOCK),
                       image->signed_len);
    return true;
}

__attribute__((noinline)) static enum boot_verdict check_classical(const struct boot_source *source,
                                                                   const struct boot_image *image,
                                                                   const struct boot_keys *keys,
                                                                   const struct boot_digest *digest)
{
    const uint32_t key = find_classical_key(source, keys, image->classical_key_hash);
    uint8_t signature[BOOT_P256_MAX_SIGNATURE_SIZE];
    if (key == keys->classical_count)
        return BOOT_UNTRUSTED_KEY;
    //@ split image->classical_len;
    if (!boot_source_read(source, image->classical_signature, signature, image->classical_len))
        return BOOT_UNREADABLE;
    return boot_p256_verify(&keys->classical, key, digest->classical, signature,
                            image->classical_len)
               ? BOOT_GOOD
               : BOOT_BAD_SIGNATURE;
}

#define STORED_DIGEST classical
#else
#define STORED_DIGEST bytes
#define finish_classical_digest(source, image, state, tail, digest) true
#define check_classical(source, image, keys, digest) BOOT_GOOD
#endif

/* The functions with large buffers are not inlined, so that their buffers never coexist. */
__attribute__((noinline)) static bool hash_image(const struct boot_source *source,
                                                 const struct boot_image *image,
                                                 struct boot_digest *digest)
{
    /* ECDSA always uses SHA-256, so a hybrid image with Falcon-1024 is hashed in two ways. */
    const bool two_hashes = BOOT_HYBRID && BOOT_HASH_SIZE != BOOT_P256_DIGEST_SIZE;
    const uint32_t end = image->signed_len - (BOOT_HYBRID ? BOOT_SIGNATURE_SIZE : 0);
    _Alignas(4) uint8_t batch[BATCH];
    boot_hash_word state[8];
    uint32_t classical_state[8], done = 0, len = BATCH;
    memset(digest, 0, sizeof *digest);
    BOOT_HASH(_start)(state);
    if (two_hashes)
        boot_sha256_start(classical_state);
    /*@ loop invariant HASHING && done <= end && len <= BATCH && done % BATCH == len % BATCH;
        loop invariant len == BATCH || (done == end && WRITTEN(&batch[0], len));
        loop assigns done, len, ALL(batch, BATCH), ALL(state, 8), ALL(classical_state, 8); */
    for (; len == BATCH; done += len) {
        len = end - done < BATCH ? end - done : BATCH;
        /*@ loop invariant at % PIECE == 0 && at <= BATCH && WRITTEN(&batch[0], \min(at, len));
            loop invariant STAYS_WRITTEN;
            loop assigns at, ALL(batch, BATCH); */
        for (uint32_t at = 0; at < len; at += PIECE)
            if (!boot_source_read(source, image->start + done + at, batch + at,
                                  len - at < PIECE ? len - at : PIECE))
                return false;
        BOOT_HASH(_blocks)(state, batch, len / BOOT_HASH_BLOCK);
        if (two_hashes)
            boot_sha256_blocks(classical_state, batch, len / BOOT_SHA256_BLOCK);
    }
    if (BOOT_HYBRID && !two_hashes)
        memcpy(classical_state, state, sizeof classical_state);
    BOOT_HASH(_finish)(state, digest->bytes, batch + (len - len % BOOT_HASH_BLOCK), done);
    if (!finish_classical_digest(source, image, classical_state, batch, digest))
        return false;
    digest->start = image->start;
    digest->len = image->signed_len;
    return true;
}

__attribute__((noinline)) static enum boot_verdict
check_signature(const struct boot_storage *storage, const struct boot_image *image,
                const uint8_t *digest, const uint8_t *key)
{
    uint8_t signature[BOOT_SIGNATURE_SIZE];
    if (!storage->read(image->signature, signature, sizeof signature))
        return BOOT_UNREADABLE;
    return boot_is_signed(key, image->format, digest, signature) ? BOOT_GOOD : BOOT_BAD_SIGNATURE;
}

/*
 * The header, the reset vector and the protected TLVs decide an image's fate. They are read once
 * here, and the parser, the rules and the hash all get those same bytes.
 */
__attribute__((noinline)) static enum boot_verdict
check_contents(const struct boot_storage *storage, const struct boot_image *image,
               const struct boot_keys *keys, struct boot_digest *digest, uint32_t *revokes)
{
    /* 72 bytes hold every protected TLV but for key hashes and a hybrid image's signature. */
    uint8_t header[BOOT_HEADER_SIZE], reset_vector[4];
    uint8_t tlvs[72 + (BOOT_MOST_REVOKED + 1) * BOOT_HASH_SIZE];
    const uint32_t tlvs_len = image->start + image->signed_len - image->tlvs;
    const struct boot_source source = {
        storage->read,
        {{image->start, sizeof header, header},
         {image->reset_vector, sizeof reset_vector, reset_vector},
         {image->tlvs, tlvs_len < sizeof tlvs ? tlvs_len : sizeof tlvs, tlvs}}};
    //@ split source.excerpts[2].len;
    //@ loop unroll 3;
    for (size_t i = 0; i < sizeof source.excerpts / sizeof *source.excerpts; i++) {
        const struct boot_excerpt *kept = &source.excerpts[i];
        if (!storage->read(kept->address, kept->bytes, kept->len))
            return BOOT_UNREADABLE;
    }
    struct boot_image again;
    if (boot_image_parse_from(&source, storage, image->area, &again) != BOOT_GOOD ||
        memcmp(&again, image, sizeof again) != 0)
        return BOOT_UNREADABLE;

    *revokes = keys_revoked_by(&source, image, keys);
    if (!is_ours(&source, image, keys))
        return BOOT_OTHER_PRODUCT;
    /* An earlier digest is of these same bytes only if they lie in the chip's own flash. */
    const bool is_known = digest->start == image->start && digest->len == image->signed_len &&
                          !(BOOT_COPIES && image->area != 0);
    if (!is_known && !hash_image(&source, image, digest))
        return BOOT_UNREADABLE;
    const bool matches =
        holds(&source, image->digest, digest->STORED_DIGEST, sizeof digest->STORED_DIGEST) &&
        memcmp(image->id, digest->STORED_DIGEST, sizeof image->id) == 0;
    return matches ? BOOT_GOOD : BOOT_BAD_DIGEST;
}

enum boot_verdict boot_verify(const struct boot_storage *storage, const struct boot_image *image,
                              const struct boot_keys *keys, const struct boot_record *record,
                              struct boot_digest *digest, uint32_t *revokes)
{
    /* Keys are trusted for one algorithm, and either for hybrid images or for the others. */
    const bool is_of_our_kind =
        image->algorithm == BOOT_ALGORITHM(BOOT_COLUMN_NUMBER) &&
        (BOOT_HYBRID ? image->format == BOOT_FORMAT_HYBRID
                     : !(BOOT_REPLACEABLE && image->format == BOOT_FORMAT_HYBRID));
    const struct boot_source source = {.read = storage->read};
    const uint32_t key = is_of_our_kind ? find_key(&source, keys, image->key_hash) : keys->count;
    if (key == keys->count)
        return BOOT_UNTRUSTED_KEY;
    if (boot_revoked_keys(record, keys) >> key & 1)
        return BOOT_REVOKED_KEY;
    if (image->counter < record->ledgers[BOOT_OWN_LEDGER].min_counter)
        return BOOT_COUNTER_TOO_LOW;

    enum boot_verdict verdict = check_contents(storage, image, keys, digest, revokes);
    if (verdict != BOOT_GOOD)
        return verdict;
    /* No image may revoke the key that signed it, so a device always has one key left. */
    if (*revokes >> key & 1)
        return BOOT_REVOKES_OWN_KEY;
    verdict = check_signature(storage, image, digest->bytes, keys->encoded[key]);
    return verdict == BOOT_GOOD ? check_classical(&source, image, keys, digest) : verdict;
}
