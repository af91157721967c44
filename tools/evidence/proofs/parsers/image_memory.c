/* Eva: the image parser, on flash that may fail or give other bytes at each read. */
#include "bootloader.h"

#include "image.c"

int main(void)
{
    const struct boot_storage storage = any_storage();
    const struct boot_excerpt kept = {ANY(0, UINT32_MAX), ANY(0, INT32_MAX), any_bytes(INT32_MAX)};
    const struct boot_source source = {read_flash, {kept, kept, kept}};
    struct boot_image image, again;
    if (boot_image_parse(&storage, ANY(0, BOOT_SLOTS), &image) == BOOT_GOOD)
        ACCEPTED();
    if (boot_image_parse_from(&source, &storage, ANY(0, BOOT_SLOTS), &again) == BOOT_GOOD)
        ACCEPTED();
}
