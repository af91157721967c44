/* The fixed-point back end of real.h. A weight w is kept as the fraction (1 + w) / 2, over 2^64. */
#ifndef FALCON_REAL_FIXED_H
#define FALCON_REAL_FIXED_H

/* real.h's H is 2^this. */
#define HEADROOM_BITS 17

#ifndef __ASSEMBLER__

#include "../falcon.h"
#include "fixed.h"
#include "roots.h"
#include "sigma.h"

typedef fixed real;

typedef struct {
    real sum, difference;
} real_sum_difference;

typedef struct MAY_ALIAS {
    real re, im;
} complex;

#define WEIGHT_NEGATION UINT64_MAX

#define real_add fixed_add
#define real_sub fixed_sub
#define real_neg fixed_neg

uint64_t falcon_fixed_ldl(real *x, real *y);
#define real_ldl falcon_fixed_ldl

/* For x >= 1. `count` is a power of two, up to 512. The inverses may replace x. */
typedef void headroom_over_kernel(real *inverses, const real *x, size_t count);
headroom_over_kernel falcon_fixed_headroom_over_portable, falcon_fixed_headroom_over_asm;

#define real_headroom_over_each FALCON_KERNEL(fixed_headroom_over)

static inline real real_headroom_over(real x)
{
    real_headroom_over_each(&x, &x, 1);
    return x;
}

/* For leaves from 2^13 to 2^15. `factor` is sigma.h's q_over if mirrored, or else its one_over. */
typedef void inverse_widths_kernel(uint64_t inverses[2], const real leaves[2], bool mirrored,
                                   const uint64_t *factor);
inverse_widths_kernel falcon_fixed_inverse_widths_portable, falcon_fixed_inverse_widths_asm;

static inline void real_inverse_widths(uint64_t inverses[2], const real *leaves, bool mirrored,
                                       unsigned logn)
{
    real twice[2];
    if (FALCON_MIN_LOGN == 1 && logn == 1) {
        twice[0] = twice[1] = *leaves;
        leaves = twice;
    }
    const sigma_constants *sigma = sigma_for(logn);
    FALCON_KERNEL(fixed_inverse_widths)
    (inverses, leaves, mirrored, mirrored ? &sigma->q_over : &sigma->one_over);
}

static inline real real_from_int(int32_t value)
{
    return (real){0, 0, (uint32_t)value};
}

static inline real real_from_large_int(int32_t value)
{
    return fixed_shift_right(real_from_int(value), HEADROOM_BITS);
}

static inline fixed real_to_fixed(real x)
{
    return x;
}

static inline real_sum_difference real_add_sub(real x, real y)
{
    return (real_sum_difference){fixed_add(x, y), fixed_sub(x, y)};
}

static inline real real_half(real x)
{
    return fixed_shift_right(x, 1);
}

static inline real real_mul(real x, real y)
{
    uint64_t low = (uint64_t)x.low * y.whole;
    uint64_t top = join_words(x.whole, x.middle) * y.whole + high_word(low);
    top -= fixed_fraction(x) & wide_mask(mask_if_negative(y.whole));
    real by_whole = {(uint32_t)low, (uint32_t)top, high_word(top)};
    return fixed_add(by_whole, fixed_scale(x, fixed_fraction(y)));
}

/* A rotation is three shears: one product fewer than a complex multiplication, and all in place. */
static inline complex complex_turn_back(complex z, size_t k)
{
    uint64_t half_tangent = falcon_fixed_roots[k][0], sine = falcon_fixed_roots[k][1];
    z.re = fixed_add(z.re, fixed_scale(z.im, half_tangent));
    z.im = fixed_sub(z.im, fixed_scale(z.re, sine));
    z.re = fixed_add(z.re, fixed_scale(z.im, half_tangent));
    return z;
}

static inline complex complex_turn(complex z, size_t k)
{
    complex swapped = complex_turn_back((complex){z.im, z.re}, k);
    return (complex){swapped.im, swapped.re};
}

#endif
#endif
