/* Eva: MCUboot's hook, for two images in the clear. The tests' headers stand in for MCUboot's. */
#include "bootloader.h"

#define MCUBOOT_IMAGE_ACCESS_HOOKS
#define MCUBOOT_VALIDATE_PRIMARY_SLOT
#define MCUBOOT_SIGN_EC256
#define MCUBOOT_IMAGE_NUMBER 2

#include <bootutil/bootutil_log.h>
#undef BOOT_LOG_ERR
#define BOOT_LOG_ERR(...) ((void)0)

static unsigned lowest_bit(uint32_t word)
{
    unsigned bit = 0;
    //@ loop unroll 32;
    while (!(word >> bit & 1))
        bit++;
    return bit;
}
#define __builtin_ctz lowest_bit
#define __builtin_popcount(word) ((void)(word), (int)ANY(0, 32))

#include "../../../../mcuboot/hook.c"
#include "../../../../mcuboot/revocations.c"
#include "../../../../mcuboot/slot.c"

static struct flash_area any_area;

int flash_area_open(uint8_t id, const struct flash_area **area)
{
    if (FLASH_FAILS)
        return -1;
    *area = &any_area;
    return 0;
}

void flash_area_close(const struct flash_area *area)
{
}

int flash_area_read(const struct flash_area *area, uint32_t offset, void *bytes, uint32_t len)
{
    return !read_flash(offset, bytes, len);
}

int flash_area_write(const struct flash_area *area, uint32_t offset, const void *bytes,
                     uint32_t len)
{
    return !program_flash(offset, bytes, len);
}

bool falconet_mcuboot_accepts_primary(int image)
{
    return ANY(0, 1);
}

/*@ requires \initialized(slot) && ROOM(digest, BOOT_HASH_SIZE);
    assigns \result, ALL(digest, BOOT_HASH_SIZE) \from \nothing;
    ensures \result == 0 || (\result == 1 && WRITTEN(digest, BOOT_HASH_SIZE)); */
static bool hash(struct falconet_slot *slot, uint32_t len, uint8_t digest[BOOT_HASH_SIZE]);

/*@ requires key_hash == \null || INPUT(key_hash, NAME_SIZE);
    assigns \result \from \nothing;
    ensures -1 <= \result <= MOST_RECORDS; */
int falconet_revocation_count(const uint8_t *key_hash);

void loops(void)
{
    FILL(&any_area, sizeof any_area);
    falconet_revocation_count(NULL), falconet_revocation_count(any_bytes(NAME_SIZE));
    struct falconet_slot slot = {&any_area, ANY(0, UINT32_MAX)};
    //@ loop unroll PIECE;
    for (uint32_t rest = 0; rest < PIECE; rest++) {
        uint8_t digest[BOOT_HASH_SIZE];
        if (hash(&slot, PIECE * ANY(0, UINT32_MAX / PIECE) + rest, digest))
            ACCEPTED();
    }
}

int main(void)
{
    FILL(&any_area, sizeof any_area);
    FILL(falcon_pub_keys, sizeof falcon_pub_keys);
    FILL(falcon_pub_key_hashes, sizeof falcon_pub_key_hashes);
    //@ loop unroll 4;
    for (int each = 0; each < 4; each++)
        if (boot_image_check_hook(each / 2, each % 2) == FIH_BOOT_HOOK_REGULAR)
            ACCEPTED(each);
}
