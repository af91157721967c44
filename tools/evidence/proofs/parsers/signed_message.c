/* WP: the NIST calls hand verification only bytes of their arguments, whatever the lengths. */
#include "library.h"
#include "mask.h"

size_t key_size; /* any, so also the degree's */
#undef FALCON_PUBKEY_SIZE
#define FALCON_PUBKEY_SIZE(logn) key_size

/*@ requires ROOM(to, len) && INPUT(from, len);
    assigns ALL(to, len); */
void move(uint8_t *to, const uint8_t *from, size_t len);
#define memmove move

#include "nist/nist_open.c"

/* verification.c proves these three. They write only to `tmp` and `hash`. */
/*@ requires INPUT((uint8_t *)sig, sig_len) && INPUT((uint8_t *)pk, pk_len);
    requires INPUT((uint8_t *)msg, msg_len);
    assigns \nothing; */
int falcon_verify(const void *sig, size_t sig_len, int type, const void *pk, size_t pk_len,
                  const void *msg, size_t msg_len, void *tmp, size_t tmp_len);

/*@ requires INPUT(pk, pk_len);
    assigns \nothing; */
int falcon_public_key_logn(const uint8_t *pk, size_t pk_len);

/*@ requires INPUT(s2->bytes, s2->len) && INPUT(pk, key_size) && SPONGE(hash) && 1 <= logn <= 10;
    assigns \nothing; */
int falcon_verify_s2(const encoded_s2 *s2, const uint8_t *pk, unsigned logn, shake256_context *hash,
                     void *tmp, size_t tmp_len);

/*@ requires INPUT(sig, sig_len) && INPUT(msg, msg_len) && INPUT(pk, key_size);
    assigns \nothing; */
int falcon_nist_verify_detached(unsigned logn, const uint8_t *sig, size_t sig_len,
                                const uint8_t *msg, size_t msg_len, const uint8_t *pk, void *tmp,
                                size_t tmp_len);

/* clang-format off */
#define FINDS_MESSAGE(overhead) \
    requires \valid(msg_len) && INPUT(sm, sm_len) && INPUT(pk, key_size) && 1 <= logn <= 10; \
    requires APART(msg_len, sm) && APART(msg_len, pk); \
    assigns *msg_len; \
    ensures \result == 0 ==> \initialized(msg_len) && *msg_len + (overhead) <= sm_len
/* clang-format on */

//@ FINDS_MESSAGE(FALCON_SIG_PADDED_SIZE(logn));
static int verify_padded(unsigned logn, size_t *msg_len, const uint8_t *sm, size_t sm_len,
                         const uint8_t *pk, void *tmp, size_t tmp_len);
//@ FINDS_MESSAGE(NIST_MESSAGE);
static int verify_compressed(unsigned logn, size_t *msg_len, const uint8_t *sm, size_t sm_len,
                             const uint8_t *pk, void *tmp, size_t tmp_len);

/*@ requires ROOM(msg, sm_len) && \valid(msg_len) && INPUT(sm, sm_len) && INPUT(pk, key_size);
    check ensures vacuous: \result != 0; */
int falcon_nist_open(unsigned logn, int type, uint8_t *msg, size_t *msg_len, const uint8_t *sm,
                     size_t sm_len, const uint8_t *pk, void *tmp, size_t tmp_len);
