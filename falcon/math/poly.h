/*
 * Whole-polynomial kernels over `real` and `narrow`, for degrees m = 2^logm of 4 or more.
 *
 * A polynomial is its m/2 values at the roots zeta_j of roots.h, in the order of j; a self-adjoint
 * one's values are real. Entries j and j + m/4 are the values at zeta_j and -zeta_j, whose common
 * square is root j of degree m/2. So every kernel works in place, between an array's two halves.
 * Arrays have the alignment of their type, and do not overlap, unless a kernel says otherwise.
 */
#ifndef FALCON_POLY_H
#define FALCON_POLY_H

#include "narrow.h"
#include "poly_soft.h"

/* The 64 bits that real_ldl returns, at any alignment, since an expanded key may have any. */
typedef struct MAY_ALIAS {
    uint8_t bytes[8];
} weight;

/*
 * LDL* (algorithm 8), of the 2 x 2 matrix into which the self-adjoint `gram` splits. The halves of
 * gram become D's two entries. L's one entry, at root j, is weights[j] zeta_j. Every entry of
 * gram must be in real_ldl's range, from 16 to below 2^30.
 */
typedef void poly_ldl_kernel(real *gram, weight *weights, unsigned logm);

/*
 * poly_split is splitfft (algorithm 1): t(x) = t0(x^2) + x t1(x^2) becomes t0, then t1.
 * poly_merge is mergefft (algorithm 2), which undoes it.
 */
typedef void poly_split_kernel(narrow_complex *t, unsigned logm);
typedef void poly_merge_kernel(complex *t, unsigned logm);

/*
 * poly_fft, a poly_merge_kernel, is the FFT (section 3.5), in place: it merges every node from
 * degree 4 up. Its degree may be 2. On entry, t[reverse_bits(k, logm - 1)] has coefficient k as its
 * real part, and coefficient k + m/2 as its imaginary part.
 */

/*
 * poly_correct: t0 += L t1. It leaves t1 multiplied by zeta, as a merge would have to.
 * poly_restore: takes that correction back out of the first half, and finishes the merge.
 * With `mirrored`, L is negated.
 */
typedef void poly_correct_kernel(narrow_complex *t, const weight *weights, unsigned logm,
                                 bool mirrored);

/*
 * product = t factor, value by value, where t has FINEST_UNIT and the degree may be 2. The factor
 * may have any alignment. The product may replace it, or may end where t ends.
 */
typedef void poly_multiply_kernel(complex *product, const narrow_complex *t, const void *factor,
                                  unsigned logm);

/*
 * Multiplies each of `count` values by its own real factor. The factors may have any alignment.
 * `count` is a power of two, up to 512.
 */
typedef void poly_scale_kernel(complex *t, const void *factors, size_t count);

/*
 * A step of falcon_fft_self_adjoint, from 2 count values to 4 count. It adds the real part of zeta
 * e at zeta and -zeta, and that of i zeta e at i zeta and -i zeta. e may begin at value 3 count.
 * `count` is a power of two, up to 128.
 */
typedef void poly_add_odd_kernel(real *values, const complex *e, size_t count);

poly_ldl_kernel falcon_poly_ldl_portable, falcon_poly_ldl_asm, falcon_poly_ldl_neon;
poly_split_kernel falcon_poly_split_portable, falcon_poly_split_asm, falcon_poly_split_neon;
poly_merge_kernel falcon_poly_merge_portable, falcon_poly_merge_asm, falcon_poly_merge_neon;
poly_correct_kernel falcon_poly_correct_portable, falcon_poly_correct_asm, falcon_poly_correct_neon;
poly_correct_kernel falcon_poly_restore_portable, falcon_poly_restore_asm, falcon_poly_restore_neon;
poly_multiply_kernel falcon_poly_multiply_portable, falcon_poly_multiply_asm,
    falcon_poly_multiply_neon;
poly_merge_kernel falcon_poly_fft_portable, falcon_poly_fft_asm;
poly_scale_kernel falcon_poly_scale_portable, falcon_poly_scale_asm;
poly_add_odd_kernel falcon_poly_add_odd_portable, falcon_poly_add_odd_asm;

#define poly_fft FALCON_FFT_KERNEL(poly_fft)
#define poly_scale FALCON_NODE_KERNEL(poly_scale)
#define poly_add_odd FALCON_NODE_KERNEL(poly_add_odd)
#define poly_ldl FALCON_NODE_OR_NEON_KERNEL(poly_ldl)
#define poly_split FALCON_NODE_OR_NEON_KERNEL(poly_split)
#define poly_merge FALCON_NODE_OR_NEON_KERNEL(poly_merge)
#define poly_correct FALCON_NODE_OR_NEON_KERNEL(poly_correct)
#define poly_restore FALCON_NODE_OR_NEON_KERNEL(poly_restore)
#define poly_multiply FALCON_NODE_OR_NEON_KERNEL(poly_multiply)

#endif
