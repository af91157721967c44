#include "ties.h"

#include "generator.h"
#include "secret.h"

/* Reached only at a seventh tie in one buffer, or at the end of a buffer after one. */
static void reveal_lag(chacha_stream *stream)
{
    stream->position = (uint16_t)(stream->position + declassify(stream->lag));
    stream->lag = 0;
}

void falcon_make_room_for_trial(chacha_stream *stream)
{
    /* While the position is a multiple of TRIAL_SIZE, the lag cannot change the answer. */
    if (stream->position <= TRIAL_LAST_START) {
        reveal_lag(stream);
    }
    if (stream->position > TRIAL_LAST_START) {
        generator_refill(stream);
    } else {
        stream->lag = (uint8_t)(stream->position - TRIAL_LAST_WINDOW);
        stream->position = TRIAL_LAST_WINDOW;
    }
}

bool falcon_compare_openly(chacha_stream *stream, uint64_t threshold)
{
    reveal_lag(stream);
    stream->position--;
    for (int i = 0; i < 8; i++, threshold <<= 8) {
        if (stream->position >= CHACHA_BUFFER_SIZE) {
            generator_refill(stream);
        }
        uint32_t difference = stream->buffer[stream->position++] - (uint32_t)(threshold >> 56);
        /* These ties show, and then the verdict. */
        if (declassify(mask_if_nonzero(difference))) {
            return declassify(difference >> 31);
        }
    }
    return false;
}
