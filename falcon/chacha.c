#include "chacha.h"

#include "byte_order.h"

void falcon_chacha_seed(chacha_stream *stream, shake256_context *rng)
{
    shake256_extract(rng, (uint8_t *)stream + CHACHA_KEY_OFFSET, CHACHA_SEED_SIZE);
    for (size_t i = 0; i < 12; i++) {
        stream->key[i] = little_endian32(stream->key[i]);
    }
    stream->counter[0] = little_endian32(stream->counter[0]);
    stream->counter[1] = little_endian32(stream->counter[1]);
    stream->position = CHACHA_BUFFER_SIZE;
    stream->lag = 0;
}
