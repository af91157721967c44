/* Stops the build of any MCUboot that could start an image without a Falcon signature. */
#ifndef FALCONET_MCUBOOT_SUPPORTED_H
#define FALCONET_MCUBOOT_SUPPORTED_H

#include <mcuboot_config/mcuboot_config.h>

#ifdef __ZEPHYR__
#include <zephyr/storage/flash_map.h>
#if DT_NODE_EXISTS(DT_NODELABEL(revocation_partition))
#define FALCONET_REVOCATION_AREA FIXED_PARTITION_ID(revocation_partition)
#endif
#ifdef CONFIG_FALCONET_NO_REVOCATION
#define FALCONET_NO_REVOCATION
#endif
#endif

#ifndef MCUBOOT_IMAGE_ACCESS_HOOKS
#error                                                                                             \
    "Falconet: MCUboot calls the check only if mcuboot_config.h defines MCUBOOT_IMAGE_ACCESS_HOOKS"
#endif

#if defined(MCUBOOT_SINGLE_APPLICATION_SLOT) || defined(MCUBOOT_FIRMWARE_LOADER) ||                \
    defined(MCUBOOT_SINGLE_APPLICATION_SLOT_RAM_LOAD)
#error "Falconet: the single-slot and firmware loaders never call the check. Use two slots"
#endif

/* Serial recovery writes to that slot, and a resumed swap fills it unchecked. */
#if !defined(MCUBOOT_VALIDATE_PRIMARY_SLOT) && !defined(MCUBOOT_DIRECT_XIP)
#error "Falconet: without MCUBOOT_VALIDATE_PRIMARY_SLOT, the primary slot would run unchecked"
#endif

#ifdef MCUBOOT_BOOT_GO_HOOKS
#error "Falconet: with MCUBOOT_BOOT_GO_HOOKS, an image could start unchecked"
#endif

#ifdef MCUBOOT_RAM_LOAD
#error "Falconet: with MCUBOOT_RAM_LOAD, the copy that runs is not the one in flash that is checked"
#endif

#ifdef MCUBOOT_DECOMPRESS_IMAGES
#error "Falconet: with MCUBOOT_DECOMPRESS_IMAGES, an upgrade loses its Falcon signature"
#endif

#if !defined(MCUBOOT_SIGN_RSA) && !defined(MCUBOOT_SIGN_EC256) && !defined(MCUBOOT_SIGN_EC384) &&  \
    !defined(MCUBOOT_SIGN_ED25519)
#error "Falconet: hybrid images need MCUBOOT_SIGN_EC256, MCUBOOT_SIGN_RSA or MCUBOOT_SIGN_ED25519"
#endif

#endif
