/* What all the tests' configurations share. The command line adds the upgrade mode and the rest. */
#ifndef TEST_MCUBOOT_CONFIG_H
#define TEST_MCUBOOT_CONFIG_H

#ifndef MCUBOOT_IMAGE_NUMBER
#define MCUBOOT_IMAGE_NUMBER 1
#endif
#ifndef NO_REVOCATION_AREA
#define FALCONET_REVOCATION_AREA FLASH_AREA_REVOCATIONS
#endif
#define MCUBOOT_MAX_IMG_SECTORS 128
#define MCUBOOT_USE_FLASH_AREA_GET_SECTORS
#define MCUBOOT_USE_TLV_ALLOW_LIST
#define MCUBOOT_WATCHDOG_FEED() ((void)0)
#define MCUBOOT_CPU_IDLE() ((void)0)

#endif
