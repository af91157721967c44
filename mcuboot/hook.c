/* Makes MCUboot demand a Falcon signature besides its own: docs/guides/mcuboot.md. */
#include "revocations.h"
#include "slot.h"

#include <bootutil/bootutil_log.h>

#include <falconet_keys.h> /* from `falconet getpub` */

#if FALCON_KEY_LOGN == 10
#define BOOT_ALGORITHM BOOT_FALCON_1024
#else
#define BOOT_ALGORITHM BOOT_FALCON_512
#endif
#include "../boot/signature.h"

#define PIECE 512u /* read at a time: whole blocks, for the hash and for the cipher */
#define TLV_HEAD 4u
#define TLV_REVOKED 0xFAC1u

/* A second record makes up for one that a power cut left readable, but too weak to last. */
#define COPIES 2

/* Of an image. Bit i of each stands for trusted key i. */
struct claims {
    uint32_t signer, revoked;
    bool revokes_a_stranger;
};
_Static_assert(FALCON_KEY_COUNT <= 32, "Falconet: MCUboot can trust at most 32 Falcon keys");

/* A spare key is for the day of a theft, which is too late to learn that nothing can be revoked. */
#if FALCON_KEY_COUNT > 1 && !defined(FALCONET_NO_REVOCATION)
#if defined(MCUBOOT_DIRECT_XIP)
#error                                                                                             \
    "Falconet: direct XIP cannot revoke a key. Trust one key, or set [CONFIG_]FALCONET_NO_REVOCATION"
#elif !defined(FALCONET_REVOCATION_AREA)
#error                                                                                             \
    "Falconet: to revoke one of several keys, MCUboot needs a revocation_partition (Zephyr) or FALCONET_REVOCATION_AREA. Or set [CONFIG_]FALCONET_NO_REVOCATION"
#endif
#endif

#ifdef CONFIG_MAIN_STACK_SIZE
/* The last term is for the frames of MCUboot and of this file. */
_Static_assert(CONFIG_MAIN_STACK_SIZE >= FALCON_TMPSIZE_VERIFY(BOOT_LOGN) + BOOT_SIGNATURE_SIZE +
                                             FALCON_STACK_VERIFY + 1024,
               "Falconet: MCUboot's CONFIG_MAIN_STACK_SIZE is too small to verify Falcon");
#endif

BOOT_LOG_MODULE_DECLARE(mcuboot);

/* The build demands this symbol, so that another hook in its place fails to link. */
const char falconet_mcuboot_is_linked = 1;

/* This and is_signed are out of line, so that they share the same stack. */
__attribute__((noinline)) static bool hash(struct falconet_slot *slot, uint32_t len,
                                           uint8_t digest[BOOT_HASH_SIZE])
{
    _Alignas(4) uint8_t piece[PIECE];
    boot_hash_word state[8];
    uint32_t size = PIECE;
    BOOT_HASH(_start)(state);
    for (uint32_t done = 0; size == PIECE; done += size) {
        size = len - done < PIECE ? len - done : PIECE;
        //@ split size;
        if (size != 0 && !falconet_slot_read(slot, done, piece, size))
            return false;
        BOOT_HASH(_blocks)(state, piece, size / BOOT_HASH_BLOCK);
#ifdef MCUBOOT_WATCHDOG_FEED
        MCUBOOT_WATCHDOG_FEED();
#endif
    }
    BOOT_HASH(_finish)(state, digest, piece + (size - size % BOOT_HASH_BLOCK), len);
    return true;
}

__attribute__((noinline)) static bool is_signed(struct falconet_slot *slot, uint32_t offset,
                                                const uint8_t *key, const uint8_t *digest)
{
    uint8_t signature[BOOT_SIGNATURE_SIZE];
    return falconet_slot_read(slot, offset, signature, sizeof signature) &&
           boot_is_signed(key, BOOT_FORMAT_HYBRID, digest, signature);
}

/* Reads a key's hash. Sets that key's bit, or none if it is not trusted. */
__attribute__((noinline)) static bool read_key(struct falconet_slot *slot, uint32_t offset,
                                               uint32_t *bit)
{
    uint8_t named[BOOT_HASH_SIZE];
    if (!falconet_slot_read(slot, offset, named, sizeof named))
        return false;
    *bit = 0;
    for (size_t key = 0; key < FALCON_KEY_COUNT; key++)
        if (memcmp(named, falcon_pub_key_hashes[key], sizeof named) == 0)
            *bit = 1u << key;
    return true;
}

/*
 * The protected TLVs end with the signer's key hash and the signature, which covers every byte
 * before itself. So they need no checking: a type or a length that is wrong is also not signed.
 */
static bool read_claims(struct falconet_slot *slot, struct claims *claims)
{
    const uint32_t tail = BOOT_HASH_SIZE + TLV_HEAD + BOOT_SIGNATURE_SIZE;
    const uint32_t size = slot->header.ih_protect_tlv_size, signer = slot->signed_len - tail;
    if (size < tail)
        return false;
    for (uint32_t at = slot->signed_len - size + TLV_HEAD; at + TLV_HEAD < signer;) {
        struct image_tlv tlv;
        if (!falconet_slot_read(slot, at, (uint8_t *)&tlv, sizeof tlv))
            return false;
        const uint32_t value = at + TLV_HEAD;
        at = value + tlv.it_len;
        if (tlv.it_type == TLV_REVOKED && at < signer)
            for (uint32_t named = value; named < at; named += BOOT_HASH_SIZE) {
                uint32_t bit;
                if (!read_key(slot, named, &bit))
                    return false;
                claims->revoked |= bit;
                claims->revokes_a_stranger |= bit == 0;
            }
    }
    return read_key(slot, signer, &claims->signer);
}

static bool is_authentic(struct falconet_slot *slot, const struct claims *claims)
{
    uint8_t digest[BOOT_HASH_SIZE];
    const uint32_t signature = slot->signed_len - BOOT_SIGNATURE_SIZE;
    for (size_t key = 0; key < FALCON_KEY_COUNT; key++)
        if (claims->signer >> key & 1)
            return hash(slot, signature, digest) &&
                   is_signed(slot, signature, falcon_pub_keys[key], digest);
    return false;
}

/* Out of line, like those below that open a slot, so that their slots share the same stack. */
__attribute__((noinline)) static bool check(int image, int number, struct claims *claims)
{
    struct falconet_slot slot;
    const bool passes = falconet_slot_open(&slot, image, number) && read_claims(&slot, claims) &&
                        is_authentic(&slot, claims);
    falconet_slot_close(&slot);
    return passes;
}

#if MCUBOOT_IMAGE_NUMBER > 1 && !defined(MCUBOOT_DIRECT_XIP)
static bool clash(const struct claims *one, const struct claims *other)
{
    return one->signer & other->revoked || other->signer & one->revoked;
}

/*
 * MCUboot starts nothing unless every image passes, so none may revoke the key of another. It
 * checks all the upgrades of a boot before it installs any, so those that have passed count too.
 */
__attribute__((noinline)) static bool suits_the_others(int image, int number, struct claims own)
{
    static struct claims upgrades[MCUBOOT_IMAGE_NUMBER];
    bool suits = true;
    upgrades[image] = (struct claims){0};
    for (int other = 0; other < MCUBOOT_IMAGE_NUMBER && suits; other++) {
        if (other == image)
            continue;
        struct falconet_slot slot;
        struct claims installed = {0};
        if (falconet_slot_open(&slot, other, PRIMARY_SLOT) && read_claims(&slot, &installed))
            suits = !clash(&own, &installed);
        falconet_slot_close(&slot);
        suits = suits && !clash(&own, &upgrades[other]);
    }
    if (suits && number != PRIMARY_SLOT)
        upgrades[image] = own;
    return suits;
}
#else
#define suits_the_others(image, number, own) true
#endif

/* Those of `keys` that have fewer records than `copies`. */
static uint32_t short_of(int copies, uint32_t keys)
{
    for (size_t key = 0; key < FALCON_KEY_COUNT; key++)
        if (keys >> key & 1 && falconet_revocation_count(falcon_pub_key_hashes[key]) >= copies)
            keys &= ~(1u << key);
    return keys;
}

/* A Falcon signature alone must not revoke, or that key's thief could shut out the others. */
static bool store(int image, uint32_t keys)
{
    if (short_of(COPIES, keys) != 0 && falconet_mcuboot_accepts_primary(image))
        for (int copies = 1; copies <= COPIES; copies++)
            for (size_t key = 0; key < FALCON_KEY_COUNT; key++)
                if (short_of(copies, keys & 1u << key) != 0)
                    (void)falconet_revocation_add(falcon_pub_key_hashes[key]);
    return short_of(1, keys) == 0;
}

/* Why the image must not run, or NULL. What an installed image revokes is then in flash. */
static const char *objection(int image, int number, const struct claims *claims)
{
    if (claims->signer & claims->revoked)
        return "the image revokes its own key";
    const int records =
        falconet_revocation_count(falcon_pub_key_hashes[__builtin_ctz(claims->signer)]);
    if (records != 0)
        return records > 0 ? "the image's key is revoked" : "the area cannot be read";

    /* An upgrade cannot be taken back, so it must leave room for as many records to be spoilt. */
    const struct claims news = {.signer = claims->signer, .revoked = short_of(1, claims->revoked)};
    const int each = number == PRIMARY_SLOT ? 1 : 2 * COPIES;
    if (news.revoked != 0 && falconet_revocation_room() < each * __builtin_popcount(news.revoked))
        return "there is no room to store it";
    if (!suits_the_others(image, number, news))
        return "one image revokes the key of another";
    if (number == PRIMARY_SLOT && !store(image, claims->revoked))
        return "it was not stored";
    return NULL;
}

/* Never FIH_SUCCESS, which would make MCUboot leave out its own check. */
fih_ret boot_image_check_hook(int img_index, int slot)
{
    FIH_DECLARE(verdict, FIH_FAILURE);
    struct claims claims = {0};
    if (!check(img_index, slot, &claims)) {
        BOOT_LOG_ERR("No valid Falcon signature");
        FIH_RET(verdict);
    }
    if (claims.revokes_a_stranger)
        BOOT_LOG_WRN("The image revokes a Falcon key that is not trusted here");
    const char *reason = objection(img_index, slot, &claims);
    if (reason != NULL) {
        BOOT_LOG_ERR("Refused for a revocation: %s", reason);
    } else {
        FIH_SET(verdict, FIH_BOOT_HOOK_REGULAR);
    }
    FIH_RET(verdict);
}
