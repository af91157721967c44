/* The leaves of ffSampling (algorithm 11), where the target joins its correction and is sampled. */
#ifndef FALCON_LEAF_H
#define FALCON_LEAF_H

#include "sampler.h"

/*
 * A sampler that is stuck at zero gives valid signatures that reveal the basis. So this many "calm"
 * samples in a row, each one of the two integers nearest its centre, count as a fault. For a
 * working sampler the chance of a calm sample is greatest, 0.604, at a centre of 1/2 and the least
 * width of 1.21. A false alarm then has a chance below 2048 * 0.604^128 < 2^-82.
 */
#define STUCK_RUN 128
#define STUCK_RUN_TO_TOP 24 /* the shift that makes it a word's top bit */

/* 1/q modulo p */
#define INVERSE_Q_MOD_P 5853

/* Offsets in leaf_sampler, for the assembly. */
#define LEAF_CALM_RUN_OFFSET 0
#define LEAF_ALARMS_OFFSET 4
#define LEAF_SQUARES_OFFSET 8
#define LEAF_TO_FIXED_OFFSET 20
#define LEAF_STREAM_OFFSET 24
#define LEAF_HALF_DEGREE_OFFSET 28
#define LEAF_CENTRE_OFFSET 32

#ifndef __ASSEMBLER__

#include "narrow.h"
#include "ntt.h"

_Static_assert((1 - INVERSE_Q_MOD_P * FALCON_Q) % FALCON_P == 0, "not the inverse");

_Static_assert((uint32_t)STUCK_RUN << STUCK_RUN_TO_TOP == 0x80000000u, "not the top bit");

#define SQUARE_BITS (2 * (RESIDUAL_BITS - 32))

typedef struct {
    uint32_t calm_run; /* samples in a row that were one of the two integers nearest their centre */
    uint32_t alarms;   /* the top bit is set once the sampler has failed or stuck */
    uint64_t squares;  /* gains the square of each residual, over 2^SQUARE_BITS */
    leaf_unit unit;
    random_stream *stream;
    size_t half_degree;
    gaussian gaussian; /* the caller sets the width */
} leaf_sampler;

/*
 * At degree 2, a polynomial's one value is its two coefficients: here, their corrections. The
 * target's two are `half_degree` apart, and are q t, reduced modulo q. They become z - t modulo p,
 * and each correction becomes the residual: the centre less the sample z. `half_degree` is a power
 * of two, up to 512, and the gaussian's width is within sampler.h's range.
 */
typedef void sample_leaf_kernel(leaf_sampler *s, narrow_complex *value, residue *coefficient);
sample_leaf_kernel falcon_sample_leaf_portable, falcon_sample_leaf_asm;

#if FALCON_LEAF_ASM
#define sample_leaf falcon_sample_leaf_asm
_Static_assert(offsetof(leaf_sampler, calm_run) == LEAF_CALM_RUN_OFFSET &&
                   offsetof(leaf_sampler, alarms) == LEAF_ALARMS_OFFSET &&
                   offsetof(leaf_sampler, squares) == LEAF_SQUARES_OFFSET &&
                   offsetof(leaf_sampler, unit.from_residual) == LEAF_SQUARES_OFFSET + 8 &&
                   offsetof(leaf_sampler, unit.to_fixed) == LEAF_TO_FIXED_OFFSET &&
                   offsetof(leaf_sampler, stream) == LEAF_STREAM_OFFSET &&
                   offsetof(leaf_sampler, half_degree) == LEAF_HALF_DEGREE_OFFSET &&
                   offsetof(leaf_sampler, gaussian.centre) == LEAF_CENTRE_OFFSET,
               "the assembly knows these offsets");
#else
#define sample_leaf falcon_sample_leaf_portable
#endif

#endif
#endif
