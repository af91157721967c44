/* What the harnesses, and the `loop invariant` comments in the sources, share. */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __FRAMAC__
#include <__fc_builtin.h>
#else /* for clang-tidy */
int Frama_C_interval(int least, int most);
unsigned Frama_C_unsigned_int_interval(unsigned least, unsigned most);
void Frama_C_make_unknown(char *bytes, size_t len);
#endif

/* What Frama-C does not know. So it proves nothing about alignment. */
#define may_alias
#define _Alignas(bytes)
#define __builtin_assume_aligned(p, bytes) (p)
#define __builtin_alloca malloc
#define __builtin_memcpy memcpy
#define __builtin_bswap16(x) ((uint16_t)((uint32_t)(x) << 8 | (uint32_t)(x) >> 8))

/* Eva must reach this on the path that accepts an input, or the proof is vacuous. */
#define ACCEPTED(...) Frama_C_show_each_accepted(__VA_ARGS__)
void Frama_C_show_each_accepted();

#define ANY(least, most) Frama_C_unsigned_int_interval(least, most)
#define FILL(bytes, len) Frama_C_make_unknown((char *)(bytes), len)

/* clang-format off */
/* For contracts: `count` elements from `p` on. */
#define ALL(p, count) (p)[0 .. (count) - 1]
#define ROOM(p, count) \valid((p) + (0 .. (count) - 1))
#define READABLE(p, count) \valid_read((p) + (0 .. (count) - 1))
#define INPUT(p, count) (READABLE(p, count) && WRITTEN(p, count))
#define BYTES ((uint8_t *)bytes)
#define SET(field) \initialized(&(field))
#define LEFT(cursor) ((cursor)->end - (cursor)->next)
#define APART(a, b) (\base_addr(a) != \base_addr(b))
/* `left` elements from `next` on are the last of `count` from `first` on. */
#define REST(next, left, first, count) ((left) <= (count) && (next) == (first) + ((count) - (left)))

#ifndef WP
#define WRITTEN(p, count) \initialized((p) + (0 .. (count) - 1))
#define STAYS_WRITTEN 1 /* Eva refuses to store an uninitialised value */
#else /* The same, over addresses: a prover cannot guess an index from a pointer. */
#define WRITTEN(p, count) written(p, count)
#define STAYS_WRITTEN stays_written{Pre, Here}
#define DEFINE_WRITTEN(T) predicate written{L}(T *p, integer count) = \
    \forall T *q; !APART(p, q) && 0 <= q - p < count ==> \initialized(q)
/*@ DEFINE_WRITTEN(uint8_t); DEFINE_WRITTEN(int16_t);
    DEFINE_WRITTEN(uint32_t); DEFINE_WRITTEN(uint64_t);
    predicate stays_written{Before, After} =
        \forall uint8_t *q; \at(\initialized(q), Before) ==> \at(\initialized(q), After); */
#endif
/* clang-format on */

/* The `calls` comments in the sources name these. */
bool read_flash(uint32_t address, void *bytes, uint32_t len);
bool program_flash(uint32_t address, const void *bytes, uint32_t len);

/* An object of exactly this size, with any contents. */
static void *any_bytes(size_t len)
{
    void *bytes = malloc(len);
    FILL(bytes, len);
    return bytes;
}
