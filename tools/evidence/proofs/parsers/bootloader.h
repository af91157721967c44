/* The contracts that one harness of the bootloader proves, and another relies on. */
#include "harness.h"

#include "recovery.h"

#ifndef FLASH_FAILS
#define FLASH_FAILS ANY(0, 1)
#endif

/* Flash that may fail, or give other bytes at each read. */
bool read_flash(uint32_t address, void *bytes, uint32_t len)
{
    if (FLASH_FAILS)
        return false;
    FILL(bytes, len);
    return true;
}

bool program_flash(uint32_t address, const void *bytes, uint32_t len)
{
    //@ assert INPUT(BYTES, len);
    return ANY(0, 1);
}

static uint32_t erase_flash(uint32_t address)
{
    return ANY(0, UINT32_MAX);
}

static struct boot_storage any_storage(void)
{
    struct boot_storage storage;
    FILL(&storage, sizeof storage);
    storage.read = read_flash, storage.program = program_flash, storage.erase = erase_flash;
    storage.vector_alignment = ANY(1, UINT32_MAX);
    storage.unit = BOOT_WORD << ANY(0, 3);
    return storage;
}

/* clang-format off */
#ifdef WP
#define EACH_EXCERPT(holds) (\forall integer k; 0 <= k < 3 ==> holds(source->excerpts[k]))
#else
#define EACH_EXCERPT(holds) \
    (holds(source->excerpts[0]) && holds(source->excerpts[1]) && holds(source->excerpts[2]))
#endif
#define FILLED(kept) ((kept).len == 0 || INPUT((kept).bytes, (kept).len))
#define ELSEWHERE(kept) APART(bytes, (kept).bytes)
#define SOURCE (\valid_read(source) && \initialized(source) && source->read == read_flash && \
    EACH_EXCERPT(FILLED))
#define PARSED (\initialized(image) && image->area <= BOOT_SLOTS && image->hash_size <= 64)
#define DER_FITS (image->classical_len <= BOOT_P256_MAX_SIGNATURE_SIZE)
#define UPLOADING (\valid(upload) && upload->slot < BOOT_SLOTS && SET(upload->slot) && \
    SET(upload->is_bootloader) && SET(upload->len) && SET(upload->offset) && \
    WRITTEN(&upload->held[0], BOOT_WIDEST_UNIT))

#define STARTS requires ROOM(state, 8); assigns ALL(state, 8); \
    ensures WRITTEN(state, 8) && STAYS_WRITTEN
#define ABSORBS(BLOCK) \
    requires WRITTEN(state, 8) && count * BLOCK <= 2048 && INPUT(blocks, count * BLOCK); STARTS
#define FINISHES(BLOCK) \
    requires WRITTEN(state, 8) && ROOM(digest, BLOCK / 2) && INPUT(rest, len % BLOCK); STARTS; \
    assigns ALL(digest, BLOCK / 2); ensures WRITTEN(digest, BLOCK / 2)
/* clang-format on */

/*@ requires SOURCE && ROOM(BYTES, len) && APART(bytes, source) && EACH_EXCERPT(ELSEWHERE);
    assigns \result, ALL(BYTES, len) \from \nothing;
    ensures \result == 0 || (\result == 1 && WRITTEN(BYTES, len)); */
bool boot_source_read(const struct boot_source *source, uint32_t address, void *bytes,
                      uint32_t len);

/*@ requires SOURCE && slot <= BOOT_SLOTS && \valid(image);
    assigns \result, *image \from \nothing;
    ensures PARSED && 0 <= \result <= BOOT_GOOD && (\result != BOOT_GOOD || DER_FITS); */
enum boot_verdict boot_image_parse_from(const struct boot_source *source,
                                        const struct boot_storage *storage, uint32_t slot,
                                        struct boot_image *image);

/*@ requires PARSED && (BOOT_HYBRID == 0 || DER_FITS);
    requires \initialized(record) && \initialized(digest) && \initialized(revokes);
    assigns \result, *digest, *revokes \from \nothing;
    ensures 0 <= \result <= BOOT_OTHER_PRODUCT; */
enum boot_verdict boot_verify(const struct boot_storage *storage, const struct boot_image *image,
                              const struct boot_keys *keys, const struct boot_record *record,
                              struct boot_digest *digest, uint32_t *revokes);

/*@ requires UPLOADING && INPUT(BYTES, len) && APART(upload, bytes);
    assigns \result, *upload \from \nothing;
    ensures 0 <= \result <= 1 && UPLOADING; */
bool boot_upload_write(const struct boot_storage *storage, struct boot_upload *upload,
                       const void *bytes, uint32_t len);

/*@ requires INPUT((uint8_t *)sig, sig_len) && INPUT((uint8_t *)pk, pk_len);
    requires INPUT((uint8_t *)msg, msg_len) && ROOM((uint8_t *)tmp, tmp_len);
    assigns \result \from \nothing; */
int falcon_verify(const void *sig, size_t sig_len, int type, const void *pk, size_t pk_len,
                  const void *msg, size_t msg_len, void *tmp, size_t tmp_len);

//@ STARTS;
void boot_sha256_start(uint32_t state[8]);
//@ STARTS;
void boot_sha512_start(uint64_t state[8]);
//@ ABSORBS(BOOT_SHA256_BLOCK);
void boot_sha256_blocks(uint32_t state[8], const uint8_t *blocks, size_t count);
//@ ABSORBS(BOOT_SHA512_BLOCK);
void boot_sha512_blocks(uint64_t state[8], const uint8_t *blocks, size_t count);
//@ FINISHES(BOOT_SHA256_BLOCK);
void boot_sha256_finish(uint32_t state[8], uint8_t digest[32], const uint8_t *rest, uint32_t len);
//@ FINISHES(BOOT_SHA512_BLOCK);
void boot_sha512_finish(uint64_t state[8], uint8_t digest[64], const uint8_t *rest, uint32_t len);
