/* Runs MCUboot's own check early. It has three prototypes, and no macro says which. */
#include "slot.h"

struct boot_loader_state;
struct enc_key_data;
struct boot_loader_state *boot_get_loader_state(void); /* since 2.2 */

/* clang-format off */
#define SHARED struct image_header *, const struct flash_area *, \
               uint8_t *buffer, uint32_t size, uint8_t *seed, int seed_len, uint8_t *hash
typedef fih_ret (*before_2_2)(struct enc_key_data *, int image, SHARED);
typedef fih_ret (*with_offset)(struct boot_loader_state *, SHARED, uint32_t start);
typedef fih_ret (*usual)(struct boot_loader_state *, SHARED);

/* A branch of _Generic must compile even where it is not taken. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define AS(type) _Generic(&bootutil_img_validate, type: &bootutil_img_validate, default: (type)0)
#define ARGUMENTS &slot->header, slot->area, buffer, sizeof buffer, NULL, 0, NULL

static fih_ret validate(struct falconet_slot *slot, int image)
{
    uint8_t buffer[256];
    return _Generic(&bootutil_img_validate,
                    before_2_2: AS(before_2_2)(NULL, image, ARGUMENTS),
                    with_offset: AS(with_offset)(boot_get_loader_state(), ARGUMENTS, 0),
                    usual: AS(usual)(boot_get_loader_state(), ARGUMENTS));
}
/* clang-format on */

bool falconet_mcuboot_accepts_primary(int image)
{
    FIH_DECLARE(verdict, FIH_FAILURE);
    struct falconet_slot slot;
    if (falconet_slot_open(&slot, image, PRIMARY_SLOT)) {
        FIH_CALL(validate, verdict, &slot, image);
    }
    falconet_slot_close(&slot);
    return FIH_EQ(verdict, FIH_SUCCESS);
}
