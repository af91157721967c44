/* Eva: boot_verify, on any image that the parser can give. WP: its hash, of any length. */
/* Eva keeps paths apart more cheaply if the harness says which read fails. */
unsigned good_reads;
#define FLASH_FAILS (good_reads-- == 0)
#include "bootloader.h"

#ifdef WP
#include "mask.h"

/*@ requires \valid(digest) && len == sizeof(*digest);
    assigns *digest;
    ensures STAYS_WRITTEN; */
void set_to_0(struct boot_digest *digest, size_t len);
#define memset(to, value, len) set_to_##value(to, len)

/*@ requires ROOM(to, 8) && INPUT(from, 8) && len == 32;
    assigns ALL(to, 8);
    ensures WRITTEN(to, 8) && STAYS_WRITTEN; */
void copy(uint32_t *to, const uint32_t *from, size_t len);
#define memcpy(to, from, len) copy(to, (uint32_t *)(from), len)

/* The hash only hands its source on. */
/*@ requires ROOM(bytes, len);
    assigns ALL(bytes, len);
    ensures STAYS_WRITTEN && (\result ==> WRITTEN(bytes, len)); */
bool read_source(uint32_t address, uint8_t *bytes, uint32_t len);
#define boot_source_read(source, address, bytes, len) read_source(address, (uint8_t *)(bytes), len)
#endif

uint32_t key_count;
#define HASHING                                                                                    \
    (STAYS_WRITTEN && WRITTEN(&state[0], 8) && (!two_hashes || WRITTEN(&classical_state[0], 8)))

#include "verify.c"

#define HASHED                                                                                     \
    (\valid_read(image) && SET(image->start) && SET(image->signed_len) && \valid(digest) &&        \
        APART(image, digest))

#if BOOT_HYBRID
/*@ requires HASHED && ROOM(state, 8) && WRITTEN(state, 8) && ROOM(tail, BATCH);
    requires APART(state, image) && APART(state, tail);
    assigns ALL(state, 8), ALL(tail, BATCH), ALL(digest->classical, BOOT_P256_DIGEST_SIZE);
    ensures STAYS_WRITTEN; */
static bool finish_classical_digest(const struct boot_source *source,
                                    const struct boot_image *image, uint32_t state[8],
                                    uint8_t tail[BATCH], struct boot_digest *digest);
#endif

/*@ requires SOURCE && HASHED;
    assigns \result, *digest \from \nothing;
    ensures 0 <= \result <= 1 && STAYS_WRITTEN;
    check ensures vacuous: !\result || image->signed_len < 10000; */
static bool hash_image(const struct boot_source *source, const struct boot_image *image,
                       struct boot_digest *digest);

/*@ requires PARSED && \initialized(digest) && \initialized(revokes);
    assigns \result, *digest, *revokes \from \nothing;
    ensures 0 <= \result <= BOOT_OTHER_PRODUCT; */
static enum boot_verdict check_contents(const struct boot_storage *storage,
                                        const struct boot_image *image,
                                        const struct boot_keys *keys, struct boot_digest *digest,
                                        uint32_t *revokes);

#ifndef WP
/* der.c proves this. */
/*@ requires key < key_count && INPUT(digest, BOOT_P256_DIGEST_SIZE) && INPUT(signature, len);
    assigns \result \from \nothing;
    ensures 0 <= \result <= 1; */
bool boot_p256_verify(const struct boot_p256_keys *keys, uint32_t key,
                      const uint8_t digest[BOOT_P256_DIGEST_SIZE], const uint8_t *signature,
                      size_t len);

static struct boot_storage storage;
static struct boot_image image;
static struct boot_record record;
static struct boot_digest digest;
static uint32_t revokes;

static struct boot_keys any_device(uint32_t count)
{
    storage = any_storage();
    FILL(&image, sizeof image), FILL(&record, sizeof record), FILL(&digest, sizeof digest);
    image.area = ANY(0, BOOT_SLOTS), image.hash_size = ANY(0, 64);
    good_reads = ANY(0, UINT32_MAX);
    key_count = 1 + BOOT_MAX_KEYS - count; /* never `count`, so that a mix-up shows */
    return (struct boot_keys)
    {
        count, any_bytes(count * BOOT_KEY_SIZE), any_bytes(count * BOOT_HASH_SIZE),
            ANY(0, 1) ? NULL : any_bytes(BOOT_UUID_SIZE),
            ANY(0, 1) ? NULL : any_bytes(BOOT_UUID_SIZE),
#if BOOT_HYBRID
            key_count, {0}, any_bytes(key_count * BOOT_P256_DIGEST_SIZE)
#endif
    };
}

void contents(void)
{
    struct boot_keys keys = any_device(BOOT_MAX_KEYS);
    //@ loop unroll 4;
    for (unsigned first_failure = 0; first_failure <= 3; first_failure++) {
        good_reads = ANY(first_failure, first_failure < 3 ? first_failure : UINT32_MAX);
        if (check_contents(&storage, &image, &keys, &digest, &revokes) == BOOT_GOOD)
            ACCEPTED();
    }
}

int main(void)
{
    const struct boot_source source = {read_flash};
    //@ loop unroll BOOT_MAX_KEYS;
    for (uint32_t count = 1; count <= BOOT_MAX_KEYS; count++) {
        const struct boot_keys keys = any_device(count);
        keys_revoked_by(&source, &image, &keys);
        if (BOOT_HYBRID)
            image.classical_len = ANY(0, BOOT_P256_MAX_SIGNATURE_SIZE);
        if (boot_verify(&storage, &image, &keys, &record, &digest, &revokes) == BOOT_GOOD)
            ACCEPTED(count);
    }
    //@ loop unroll BOOT_SHA256_BLOCK;
    for (uint32_t rest = 0; rest < BOOT_SHA256_BLOCK; rest++) {
        image.signed_len = BOOT_SHA256_BLOCK * ANY(0, UINT32_MAX / BOOT_SHA256_BLOCK) + rest;
        (void)finish_classical_digest(&source, &image, any_bytes(32), malloc(BATCH), &digest);
    }
}
#endif
