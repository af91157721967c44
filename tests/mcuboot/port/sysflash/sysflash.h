#ifndef TEST_SYSFLASH_H
#define TEST_SYSFLASH_H

#define FLASH_AREA_IMAGE_PRIMARY(image) (2 * (image))
#define FLASH_AREA_IMAGE_SECONDARY(image) (2 * (image) + 1)
#define FLASH_AREA_IMAGE_SCRATCH 4
#define FLASH_AREA_REVOCATIONS 5

#endif
