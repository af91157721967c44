/* The contracts that one harness of the library proves, and another relies on. */
#include "harness.h"

#include "math/sponge.h"

#define N (1 << logn)
#define DEGREE (FALCON_MIN_LOGN <= logn <= FALCON_MAX_LOGN && 2 <= N <= 1024)
#define SPONGE(s) (\valid(s) && WRITTEN(&(s)->lanes[0], 25) && \initialized(&(s)->position))
#define READER(from, bytes, len)                                                                   \
    (\initialized(&(from)->next) && \initialized(&(from)->held) && \initialized(&(from)->count) && \
        (from)->count < 8 && !APART((from)->next, bytes) && 0 <= (from)->next - (bytes) <= (len))

#include "round3/front_end.h"
#include "round3/unpack.h"
#include "verify/verify.h"

/* WP counts memory in elements, so a harness says which type lies behind a `void *`. */
#ifndef ELEMENT
#define ELEMENT uint8_t
#endif
#define OUTPUT(what) what((ELEMENT *)bytes, len / sizeof(ELEMENT))

/*@ requires SPONGE(sponge) && INPUT((uint8_t *)bytes, len) && APART(sponge, bytes);
    assigns sponge->lanes[0 .. 24], sponge->position;
    ensures SPONGE(sponge); */
void falcon_sponge_absorb(shake256_context *sponge, const void *bytes, size_t len);

/*@ requires SPONGE(sponge) && len % sizeof(ELEMENT) == 0 && OUTPUT(ROOM) && APART(sponge, bytes);
    assigns sponge->lanes[0 .. 24], sponge->position, OUTPUT(ALL);
    ensures SPONGE(sponge) && OUTPUT(WRITTEN); */
void falcon_sponge_squeeze(shake256_context *sponge, void *bytes, size_t len);

/*@ requires \valid(sponge);
    assigns *sponge;
    ensures SPONGE(sponge); */
static inline void sponge_clear(shake256_context *sponge);

/*@ requires DEGREE && ROOM(point, N) && SPONGE(hash) && APART(point, hash);
    assigns ALL(point, N), *hash;
    ensures WRITTEN(point, N); */
void falcon_hash_to_point(residue *point, shake256_context *hash, unsigned logn);

/*@ requires DEGREE && ROOM(poly, N) && READABLE(bytes, len) && APART(poly, bytes);
    assigns \result, ALL(poly, N);
    ensures \result == 0 || (\result > 0 && WRITTEN(poly, N)); */
size_t falcon_unpack_compressed_portable(residue *poly, const uint8_t *bytes, size_t len,
                                         unsigned logn);
