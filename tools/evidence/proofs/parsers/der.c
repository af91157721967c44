/* WP: an ECDSA signature of any length. Eva: the two loops that its reader calls, and the rest. */
#include "harness.h"

/* Assumed: `divide` halves only even numbers, since the difference of two odd ones is even. */
#define __builtin_ctz(word) ((void)(word), ANY(1, 31))
#include "p256.c"
#include "p256_portable.c"
#include "state.h"
#include "tables/p256_constants.c"

#define NUMBER(p) INPUT(p, P256_WORDS)

/*@ requires ROOM(out, P256_WORDS) && len <= NUMBER_SIZE && INPUT(bytes, len);
    assigns ALL(out, P256_WORDS);
    ensures NUMBER(out); */
static void from_big_endian(p256_number out, const uint8_t *bytes, size_t len);

/*@ requires NUMBER(a) && (b == &boot_p256_curve.order[0] || NUMBER(b));
    assigns \result \from ALL(a, P256_WORDS), ALL(b, P256_WORDS); */
static bool is_below(const p256_number a, const p256_number b);

/*@ requires ROOM(out, P256_WORDS) && INPUT(der, room) && APART(out, der);
    assigns ALL(out, P256_WORDS);
    ensures \result <= room && (\result != 0 ==> NUMBER(out)); */
static size_t read_scalar(p256_number out, const uint8_t *der, size_t room);

/*@ requires ROOM(r, P256_WORDS) && ROOM(s, P256_WORDS) && INPUT(der, len);
    requires APART(r, s) && APART(r, der) && APART(s, der);
    assigns \result, ALL(r, P256_WORDS), ALL(s, P256_WORDS) \from \nothing;
    ensures \result == 0 || (\result == 1 && NUMBER(r) && NUMBER(s));
    check ensures vacuous: !\result; */
static bool read_signature(p256_number r, p256_number s, const uint8_t *der, size_t len);

int main(void)
{
    //@ loop unroll NUMBER_SIZE + 1;
    for (size_t len = 0; len <= NUMBER_SIZE; len++) {
        p256_number number;
        from_big_endian(number, any_bytes(len), len);
    }
    is_below(any_bytes(sizeof(p256_number)), any_bytes(sizeof(p256_number)));

    struct boot_p256_keys keys = {any_bytes(BOOT_MAX_KEYS * BOOT_P256_KEY_SIZE)};
    //@ loop unroll 2;
    for (int has_combs = 0; has_combs <= 1; has_combs++) {
        //@ loop unroll BOOT_P256_MAX_SIGNATURE_SIZE + 1;
        for (size_t len = 0; len <= BOOT_P256_MAX_SIGNATURE_SIZE; len++)
            if (boot_p256_verify(&keys, ANY(0, BOOT_MAX_KEYS - 1), any_bytes(BOOT_P256_DIGEST_SIZE),
                                 any_bytes(len), len))
                ACCEPTED(has_combs);
        keys.combs = any_bytes((1 + BOOT_MAX_KEYS) * sizeof(boot_p256_comb));
    }
}
