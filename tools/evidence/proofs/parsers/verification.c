/* Eva: verification at every degree. `main` relies on the contracts, and the others prove them. */
#include "library.h"

/* The buffer is what remains after alignment, at worst, so this covers every alignment. */
#define scratch_at(tmp) ((scratch){tmp})
#define overlap(a, a_len, b, b_len) ANY(0, 1) /* it only subtracts addresses, unsigned */

#include "math/shake.c"
#include "math/sponge.c"
#include "portable/keccak.c"
#include "portable/norm.c"
#include "portable/ntt.c"
#include "portable/scrub.c"
#include "portable/unpack.c"
#include "round3/codec_decode.c"
#include "round3/hash_to_point_ct.c"
#include "tables/ntt_mod_q_blocks.c"
#include "verify/verify.c"
#define verify_hashed verify_hashed_prepared
#include "verify/verify_prepared.c"

#define LONGEST INT32_MAX
#define LARGEST ((29 << 26) + (1 << 15))

/*@ requires m.prime == FALCON_Q && m.reciprocal == falcon_mod_q_blocks.reciprocal;
    requires -LARGEST - 1 <= value <= LARGEST;
    assigns \result \from value;
    ensures INT16_MIN <= value <= INT16_MAX ==> -7199 <= \result <= 7199; */
static inline residue reduce_by(int32_t value, modulus m);

#define POLY (DEGREE && ROOM(poly, N) && WRITTEN(poly, N) && m == &falcon_mod_q_blocks)
#define SMALL(poly) \subset(ALL(poly, N), (-7199..7199))

/*@ requires POLY;
    assigns ALL(poly, N);
    ensures SMALL(poly); */
void falcon_block_ntt_forward_portable(residue *poly, const modulus *m, unsigned logn);

/*@ requires POLY && SMALL(poly) && INPUT((uint8_t *)factor, 2 * N);
    assigns ALL(poly, N); */
void falcon_block_ntt_multiply_portable(residue *poly, const void *factor, const modulus *m,
                                        unsigned logn);

/*@ requires POLY;
    assigns ALL(poly, N); */
void falcon_block_ntt_inverse_portable(residue *poly, const modulus *m, unsigned logn);

#define SPARE HASH_TO_POINT_CT_SPARE(FALCON_MAX_LOGN)

/*@ requires DEGREE && ROOM(point, N) && ROOM(spare, SPARE) && SPONGE(hash) && APART(point, spare);
    assigns ALL(point, N), ALL(spare, SPARE), *hash;
    ensures WRITTEN(point, N); */
void falcon_hash_to_point_ct_split(residue *point, residue *spare, shake256_context *hash,
                                   unsigned logn);

/*@ requires DEGREE && ROOM(h, N) && INPUT(pk, FALCON_PUBKEY_SIZE(logn));
    assigns \result, ALL(h, N);
    ensures \result == 0 || (\result == 1 && WRITTEN(h, N)); */
bool falcon_decode_public(residue *h, const uint8_t *pk, unsigned logn);

/*@ requires DEGREE && ROOM(s2, N) && READABLE(body, len) && APART(s2, body);
    assigns \result, ALL(s2, N);
    ensures \result == 0 || (\result == 1 && WRITTEN(s2, N)); */
bool falcon_decode_signature(residue *s2, const uint8_t *body, size_t len, int type, unsigned logn);

/* sponge_loops.c proves this one. */
/*@ requires WRITTEN(lanes, 25) && ROOM(lanes, 25);
    assigns ALL(lanes, 25); */
void falcon_keccak_permute_portable(uint64_t *lanes);

static shake256_context *any_hash(void)
{
    return any_bytes(sizeof(shake256_context));
}

static void decode(const uint8_t *body, size_t len, unsigned logn)
{
    for (int type = 0; type <= FALCON_SIG_CT; type++) {
        residue *s2 = malloc(sizeof *s2 << logn);
        if (falcon_decode_signature(s2, body, len, type, logn))
            ACCEPTED(logn, type);
        free(s2);
    }
}

/*
 * At all but the two fixed lengths a signature's body is uninitialised, so that nothing may read it
 * but the compressed decoder, which any_length.c proves.
 */
void decoders(void)
{
    const uint8_t *unread = malloc(LONGEST);
    for (unsigned logn = FALCON_MIN_LOGN; logn <= FALCON_MAX_LOGN; logn++) {
        const size_t padded = FALCON_SIG_PADDED_SIZE(logn) - SIGNATURE_BODY;
        const size_t ct = FALCON_SIG_CT_SIZE(logn) - SIGNATURE_BODY;
        const size_t lesser = padded < ct ? padded : ct, greater = padded < ct ? ct : padded;
        decode(any_bytes(padded), padded, logn);
        decode(any_bytes(ct), ct, logn);
        decode(unread, ANY(0, lesser - 1), logn);
        if (lesser + 1 < greater)
            decode(unread, ANY(lesser + 1, greater - 1), logn);
        decode(unread, ANY(greater + 1, LONGEST), logn);
        if (falcon_decode_public(malloc(2 << logn), any_bytes(FALCON_PUBKEY_SIZE(logn)), logn))
            ACCEPTED(logn);
    }
}

void arithmetic(void)
{
    for (unsigned logn = FALCON_MIN_LOGN; logn <= FALCON_MAX_LOGN; logn++) {
        residue *poly = any_bytes(2 << logn), spare[SPARE];
        block_ntt_forward(poly, &falcon_mod_q_blocks, logn);
        for (size_t i = 0; i < 1u << logn; i++)
            poly[i] = (residue)Frama_C_interval(-7199, 7199);
        block_ntt_multiply(poly, any_bytes(2 << logn), &falcon_mod_q_blocks, logn);
        block_ntt_inverse(any_bytes(2 << logn), &falcon_mod_q_blocks, logn);
        falcon_hash_to_point_ct_split(malloc(2 << logn), spare, any_hash(), logn);
        ACCEPTED(logn);
    }
}

void reduction(void)
{
    for (int32_t low = 1 << 15; low < LARGEST; low += 1 << 26) {
        reduce_by(Frama_C_interval(low, low + (1 << 26)), falcon_mod_q_blocks);
        reduce_by(Frama_C_interval(~low - (1 << 26), ~low), falcon_mod_q_blocks);
    }
    for (int32_t low = INT16_MIN; low < INT16_MAX; low += 1024)
        reduce_by(Frama_C_interval(low, low + 1023), falcon_mod_q_blocks);
    ACCEPTED();
}

/* A caller's buffer, and its length. One that is too short may have no bytes at all. */
#define BUFFER(is_short, size, needed)                                                             \
    is_short ? NULL : malloc(size), is_short ? ANY(0, (needed)-1) : ANY(needed, UINT32_MAX)
#define TMP                                                                                        \
    BUFFER(short_of == SCRATCH, FALCON_TMPSIZE_VERIFY(logn) - 7, FALCON_TMPSIZE_VERIFY(logn))
#define PREPARED                                                                                   \
    BUFFER(short_of == OUTPUT, FALCON_PREPAREDKEY_SIZE(logn), FALCON_PREPAREDKEY_SIZE(logn))
/* Each call ends its path, so that none sees what another has written. */
#define TRY(call) (ANY(0, 1) ? exit((call) == 0 ? ACCEPTED(logn), 0 : 1) : (void)0)

enum { NOTHING, SCRATCH, OUTPUT, SIGNATURE, SHORTAGES };
static uint8_t message[LONGEST];

/* The signature's header is any byte, and its body is for the decoder alone. */
static void use_key(const uint8_t *key, size_t key_len, unsigned logn)
{
    const int type = Frama_C_interval(INT32_MIN, INT32_MAX);
    //@ loop unroll SHORTAGES;
    for (int short_of = NOTHING; short_of < SHORTAGES; short_of++) {
        uint8_t *sig = short_of == SIGNATURE ? NULL : malloc(LONGEST);
        const size_t len = sig ? ANY(SIGNATURE_BODY, LONGEST) : ANY(0, SIGNATURE_BODY - 1);
        if (sig)
            FILL(sig, SIGNATURE_BODY);
        TRY(falcon_verify(sig, len, type, key, key_len, message, ANY(0, LONGEST), TMP));
        TRY(falcon_verify_prepared(sig, len, type, key, key_len, message, ANY(0, LONGEST), TMP));
        TRY(falcon_verify_start(malloc(sizeof(shake256_context)), sig, len));
        TRY(falcon_verify_finish(sig, len, type, key, key_len, any_hash(), TMP));
        TRY(falcon_verify_prepared_finish(sig, len, type, key, key_len, any_hash(), TMP));
        TRY(falcon_prepare_pubkey(PREPARED, key, key_len, TMP));
    }
}

/* A key of a wrong length is one byte, so that any other read of it shows. */
int main(void)
{
    FILL(message, LONGEST);
    //@ loop unroll 16;
    for (unsigned logn = 0; logn < 16; logn++) {
        const size_t encoded = FALCON_PUBKEY_SIZE(logn), prepared = FALCON_PREPAREDKEY_SIZE(logn);
        const uint8_t header = 16 * ANY(0, 15) + logn;
        uint8_t *keys[] = {any_bytes(encoded), any_bytes(prepared)};
        *keys[0] = *keys[1] = header;
        use_key(keys[0], encoded, logn);
        use_key(keys[1], prepared, logn);
        use_key(NULL, 0, logn);
        use_key(&header, ANY(1, encoded - 1), logn);
        use_key(&header, ANY(encoded + 1, prepared - 1), logn);
        use_key(&header, ANY(prepared + 1, UINT32_MAX), logn);
    }
    //@ loop unroll FALCON_NONCE_SIZE;
    for (size_t len = 0; len < FALCON_NONCE_SIZE; len++)
        shake256_inject(any_hash(), any_bytes(len), len);
    shake256_inject(any_hash(), message, ANY(FALCON_NONCE_SIZE, LONGEST));
}
