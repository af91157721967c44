/* The revoked keys, in a flash area that is only ever added to: docs/guides/mcuboot.md. */
#ifndef FALCONET_MCUBOOT_REVOCATIONS_H
#define FALCONET_MCUBOOT_REVOCATIONS_H

#include <stdbool.h>
#include <stdint.h>

#include "supported.h"

#ifdef FALCONET_REVOCATION_AREA
/* How many records name this key. Negative if the area cannot be read. */
int falconet_revocation_count(const uint8_t *key_hash);

/* How many records can still be added. */
int falconet_revocation_room(void);

/* True once one more record names this key. */
bool falconet_revocation_add(const uint8_t *key_hash);
#else
#define falconet_revocation_count(key_hash) 0
#define falconet_revocation_room() 0
#define falconet_revocation_add(key_hash) false
#endif

#endif
