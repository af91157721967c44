/* An image in one of MCUboot's slots, as it was signed: in the clear, and from its header on. */
#ifndef FALCONET_MCUBOOT_SLOT_H
#define FALCONET_MCUBOOT_SLOT_H

#include <stdbool.h>
#include <stdint.h>

#include "supported.h"

#include <bootutil/bootutil.h>
#include <bootutil/image.h>
#include <flash_map_backend/flash_map_backend.h>
#ifdef MCUBOOT_ENC_IMAGES
#include <bootutil/crypto/aes_ctr.h>
#endif

/* Before MCUboot 2.3, this needs the headers above and does not include them. */
#include <bootutil/boot_hooks.h>

enum { PRIMARY_SLOT };

struct falconet_slot {
    const struct flash_area *area;
    uint32_t start;      /* of the header, in the area */
    uint32_t signed_len; /* to the end of the protected TLVs */
    struct image_header header;
#ifdef MCUBOOT_ENC_IMAGES
    bool is_encrypted;
    bootutil_aes_ctr_context cipher;
#endif
};

/* False if the slot holds no header that fits it. Close the slot either way. */
bool falconet_slot_open(struct falconet_slot *slot, int image, int number);
void falconet_slot_close(struct falconet_slot *slot);

/* A read that starts in an encrypted payload must start at a multiple of 16. */
bool falconet_slot_read(struct falconet_slot *slot, uint32_t offset, uint8_t *bytes, uint32_t len);

/* Whether the image in a primary slot passes MCUboot's own check, with its classical signature. */
bool falconet_mcuboot_accepts_primary(int image);

#endif
