/*
 * SamplerZ (algorithm 15): the isochronous Gaussian sampler of Prest, Ricosset and Rossi, in
 * integers throughout. An iteration takes a fixed time, and succeeds at a rate that depends on
 * neither centre nor width.
 */
#ifndef FALCON_SAMPLER_H
#define FALCON_SAMPLER_H

#include "ties.h"

/* An iteration succeeds about every second time, so only a fault exhausts these. */
#define SAMPLER_MAX_ITERATIONS 256
#define SAMPLER_FAILED 64

/* The base sampler reaches 18, to either side of the two integers around the centre. */
#define SAMPLER_LEAST (-18)
#define SAMPLER_MOST 19

#ifndef __ASSEMBLER__

#include "wide.h"

/* Three fractions over 2^64. The width is from sigma_min to 1.818. */
typedef struct {
    uint64_t centre;
    uint64_t inverse_width;
    uint64_t damping; /* sigma_min / width, which evens out the rate of success */
} gaussian;

/*
 * min_width is sigma_min over 2^63. A damping of 1 or just above is kept as the largest fraction.
 */
static inline void gaussian_set_width(gaussian *g, uint64_t inverse_width, uint64_t min_width)
{
    uint64_t damping = wide_mul_high(inverse_width, min_width);
    g->inverse_width = inverse_width;
    g->damping = damping << 1 | wide_mask_if_negative(damping);
}

/*
 * The assembly reads its constants from a copy in the stream, in RAM, because they do not fit
 * in the STM32F4's data cache for flash. A fault in that copy would bias every sample, so it
 * is checked after use.
 */
void falcon_copy_sampler_constants(random_stream *stream);
bool falcon_sampler_constants_are_intact(const random_stream *stream);

/*
 * Returns a sample, from SAMPLER_LEAST to SAMPLER_MOST, or SAMPLER_FAILED. The stream is open, and
 * may be at any position. Its lag is at most ITERATION_MAX_LAG + 1.
 */
typedef int32_t sampler_draw_kernel(random_stream *stream, const gaussian *g);
sampler_draw_kernel falcon_sampler_draw_portable, falcon_sampler_draw_asm, falcon_sampler_draw_neon;
#define sampler_draw FALCON_NEON_OR(FALCON_KERNEL, sampler_draw)

/*
 * The signer opens a seeded stream, asks for two samples of each leaf's width, and closes it.
 * Closing gives false if the samples cannot be trusted.
 */
#if FALCON_SAMPLER_DEVICE
void falcon_sampler_hw_open(random_stream *stream);
void falcon_sampler_hw_use_width(const random_stream *stream, const gaussian *g);
sampler_draw_kernel falcon_sampler_hw_next;
void falcon_sampler_hw_close(const random_stream *stream);
#define sampler_open falcon_sampler_hw_open
#define sampler_use_width falcon_sampler_hw_use_width
#define sampler_next falcon_sampler_hw_next
#define sampler_close(stream) (falcon_sampler_hw_close(stream), true)
#else
#define sampler_open(stream)                                                                       \
    (FALCON_SAMPLER_COPIES_CONSTANTS ? falcon_copy_sampler_constants(stream) : (void)0)
#define sampler_use_width(stream, g) ((void)0)
#define sampler_next sampler_draw
#define sampler_close(stream)                                                                      \
    (!FALCON_SAMPLER_COPIES_CONSTANTS || falcon_sampler_constants_are_intact(stream))
#endif

/* Longer numbers have their low word first. */
typedef struct {
    /* 2^72 P(z > k) under the half Gaussian of width 1.8205, for k from 0 to 17. */
    uint32_t wide_tails[5][3], middle_tails[8][2], narrow_tails[5];
    uint32_t minus_base_rate[2]; /* -1 / (2 * 1.8205^2), over 2^55 */
    uint32_t inverse_ln2;        /* over 2^31, rounded down */
    uint32_t minus_ln2[2];       /* over 2^64, modulo 1 */
    uint32_t exponential[13][2]; /* exp(-t) by Horner's rule, over 2^63, the signs alternating */
} sampler_constants;

extern const sampler_constants falcon_sampler_constants;

/* The same constants as the assembly takes them, less the bytes that its instructions hold. */
extern const uint32_t falcon_sampler_operands[SAMPLER_OPERANDS_SIZE / 4];

#endif
#endif
