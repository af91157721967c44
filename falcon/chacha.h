/* The sampler's generator: ChaCha20, laid out and read as round 3's known answers require. */
#ifndef FALCON_CHACHA_H
#define FALCON_CHACHA_H

#define CHACHA_BUFFER_SIZE 512
#define CHACHA_SEED_SIZE 56

/* Offsets in chacha_stream, for the assembly. */
#define CHACHA_KEY_OFFSET 512
#define CHACHA_COUNTER_OFFSET 560
#define CHACHA_POSITION_OFFSET 568
#define CHACHA_LAG_OFFSET 570

#ifndef __ASSEMBLER__

#include "falcon.h"
#include "scratch.h"

typedef struct MAY_ALIAS {
    uint8_t buffer[CHACHA_BUFFER_SIZE];
    uint32_t key[12];    /* state words 4 to 15 */
    uint32_t counter[2]; /* low word first; XORed into state words 14 and 15 */
    uint16_t position;   /* public; the next unread byte is `lag` further on */
    uint8_t lag;         /* secret; see ties.h */
    uint8_t aes;         /* see generator.h */
} chacha_stream;

_Static_assert(offsetof(chacha_stream, key) == CHACHA_KEY_OFFSET &&
                   offsetof(chacha_stream, counter) == CHACHA_COUNTER_OFFSET &&
                   offsetof(chacha_stream, position) == CHACHA_POSITION_OFFSET &&
                   offsetof(chacha_stream, lag) == CHACHA_LAG_OFFSET,
               "the assembly knows these offsets");

/* Takes CHACHA_SEED_SIZE bytes from rng, and leaves the buffer empty. */
void falcon_chacha_seed(chacha_stream *stream, shake256_context *rng);

/* Makes the next eight blocks, word v of block u at byte 32 v + 4 u. Position and lag become 0. */
typedef void chacha_refill_kernel(chacha_stream *stream);
chacha_refill_kernel falcon_chacha_refill_portable, falcon_chacha_refill_asm,
    falcon_chacha_refill_neon;
#define chacha_refill FALCON_NEON_OR(FALCON_KERNEL, chacha_refill)

#endif
#endif
