/* A stand-in for the little of MCUboot that the hook uses. Its cipher only XORs the position in. */
#ifndef STAND_IN_IMAGE_H
#define STAND_IN_IMAGE_H

#include "bootutil.h"

#include <flash_map_backend/flash_map_backend.h>
#include <stdbool.h>

#define IMAGE_MAGIC 0x96F3B83Du
#define MUST_DECRYPT(area, image, header) ((area)->fa_id == 1 && ((header)->ih_flags & 0x0C) != 0)

struct image_header {
    uint32_t ih_magic, address;
    uint16_t ih_hdr_size, ih_protect_tlv_size;
    uint32_t ih_img_size, ih_flags, rest[3];
};

struct image_tlv {
    uint16_t it_type, it_len;
};

struct image_tlv_iter {
    uint32_t start_off, found;
};

#ifdef STAND_IN_FOR_2_1
#define VALIDATION_STATE struct enc_key_data *state, int image
#else
#define VALIDATION_STATE struct boot_loader_state *state
#endif
struct enc_key_data;
struct boot_loader_state;

/* It returns `classical_verdict`. */
fih_ret bootutil_img_validate(VALIDATION_STATE, struct image_header *header,
                              const struct flash_area *area, uint8_t *buffer, uint32_t size,
                              uint8_t *seed, int seed_len, uint8_t *hash);

int bootutil_tlv_iter_begin(struct image_tlv_iter *tlvs, const struct image_header *header,
                            const struct flash_area *area, uint16_t type, bool is_protected);
int bootutil_tlv_iter_next(struct image_tlv_iter *tlvs, uint32_t *offset, uint16_t *len,
                           const uint16_t *type);

#endif
