#include <bootutil/bootutil.h>
#include <bootutil/crypto/aes_ctr.h>
#include <bootutil/enc_key_public.h>
#include <bootutil/image.h>

uint32_t secondary_offset;
char last_log[100];
fih_ret classical_verdict = FIH_SUCCESS;

#ifndef STAND_IN_FOR_2_1
struct boot_loader_state *boot_get_loader_state(void)
{
    return NULL;
}
#endif

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter) */
fih_ret bootutil_img_validate(VALIDATION_STATE, struct image_header *header,
                              const struct flash_area *area, uint8_t *buffer, uint32_t size,
                              uint8_t *seed, int seed_len, uint8_t *hash)
{
    return header->ih_magic == IMAGE_MAGIC && area->fa_id % 2 == 0 ? classical_verdict
                                                                   : FIH_FAILURE;
}
/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */

/* The wrapped key is the last TLV. */
int bootutil_tlv_iter_begin(struct image_tlv_iter *tlvs, const struct image_header *header,
                            const struct flash_area *area, uint16_t type, bool is_protected)
{
    const uint32_t start =
        tlvs->start_off + header->ih_hdr_size + header->ih_img_size + header->ih_protect_tlv_size;
    uint16_t head[2];
    if (type != IMAGE_TLV_ENC_KW || is_protected || flash_area_read(area, start, head, sizeof head))
        return -1;
    tlvs->found = start + head[1] - BOOT_ENC_TLV_SIZE;
    return 0;
}

int bootutil_tlv_iter_next(struct image_tlv_iter *tlvs, uint32_t *offset, uint16_t *len,
                           const uint16_t *type)
{
    *offset = tlvs->found;
    *len = BOOT_ENC_TLV_SIZE;
    return type != NULL;
}

int UNWRAP(const uint8_t *wrapped, uint8_t *key)
{
    *key = *wrapped;
    return 0;
}

int bootutil_aes_ctr_decrypt(const bootutil_aes_ctr_context *cipher, const uint8_t *counter,
                             const uint8_t *in, uint32_t len, uint32_t block_offset, uint8_t *out)
{
    const uint32_t offset = (counter[14] * 256u + counter[15]) * 16 + block_offset;
    for (uint32_t i = 0; i < len; i++)
        out[i] = in[i] ^ (uint8_t)(*cipher + (offset + i) % 251);
    return 0;
}
