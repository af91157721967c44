/* Eva: SHA-2's contracts, for every length. */
#include "bootloader.h"

#include "sha2.c"
#include "tables/sha2_constants.c"

/*@ requires ROOM(state, 8) && WRITTEN(state, 8) && INPUT(block, BOOT_SHA256_BLOCK);
    assigns ALL(state, 8); */
static void absorb_256(uint32_t state[8], const uint8_t *block);

/*@ requires ROOM(state, 8) && WRITTEN(state, 8) && INPUT(block, BOOT_SHA512_BLOCK);
    assigns ALL(state, 8); */
static void absorb_512(uint64_t state[8], const uint8_t *block);

void rounds(void)
{
    absorb_256(any_bytes(32), any_bytes(BOOT_SHA256_BLOCK));
    absorb_512(any_bytes(64), any_bytes(BOOT_SHA512_BLOCK));
    ACCEPTED();
}

#define PROVE(name, BLOCK)                                                                         \
    name##_start(malloc((BLOCK) / 2));                                                             \
    for (size_t count = 0; count * (BLOCK) <= 2048; count++)                                       \
        name##_blocks(any_bytes((BLOCK) / 2), any_bytes((BLOCK)*count), count);                    \
    for (uint32_t rest = 0; rest < (BLOCK); rest++) {                                              \
        const uint32_t len = ANY(0, UINT32_MAX / (BLOCK)) * (BLOCK) + rest;                        \
        name##_finish(any_bytes((BLOCK) / 2), malloc((BLOCK) / 2), any_bytes(rest), len);          \
    }

int main(void)
{
    PROVE(boot_sha256, BOOT_SHA256_BLOCK)
    PROVE(boot_sha512, BOOT_SHA512_BLOCK)
    ACCEPTED();
}
