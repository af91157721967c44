/* WP: the loops of verification whose course depends on the input. */
#define ELEMENT residue
#include "library.h"

#include "round3/bits.h"

/*@ requires \valid(from) && READER(from, from->next, 0) && width <= 8;
    requires from->count < width ==> INPUT(from->next, 1) && APART(from, from->next);
    assigns *from;
    ensures READER(from, \old(from->next), \old(from->count) < width ? 1 : 0); */
static inline uint32_t read_bits(bit_reader *from, unsigned width);

#include "portable/sift.c"
#include "portable/unpack.c"
#include "round3/hash_to_point.c"
#include "verify/verify.c"

//@ check ensures vacuous: \false;
void falcon_hash_to_point(residue *point, shake256_context *hash, unsigned logn);

/*@ requires WRITTEN(bytes, len);
    check ensures vacuous: \result == 0; */
size_t falcon_unpack_compressed_portable(residue *poly, const uint8_t *bytes, size_t len,
                                         unsigned logn);

/*@ requires ROOM(samples, count) && WRITTEN(samples, count);
    assigns ALL(samples, count);
    ensures \result <= count && WRITTEN(samples, count); */
size_t falcon_sift_samples_portable(residue *samples, size_t count);

/*@ requires \valid(s2) && INPUT(sig, sig_len);
    assigns *s2;
    ensures \result == 0 ==> REST(s2->bytes, s2->len, sig, sig_len); */
int falcon_find_s2(encoded_s2 *s2, const uint8_t *sig, size_t sig_len, int type, unsigned logn);
