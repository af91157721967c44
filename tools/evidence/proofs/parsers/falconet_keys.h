/* In place of the table that `falconet getpub` writes. The harness fills it with any keys. */
#ifndef FALCON_KEY_LOGN
#define FALCON_KEY_LOGN 9
#endif
#define FALCON_KEY_COUNT 32
unsigned char falcon_pub_keys[FALCON_KEY_COUNT][FALCON_PUBKEY_SIZE(FALCON_KEY_LOGN)];
unsigned char falcon_pub_key_hashes[FALCON_KEY_COUNT][FALCON_KEY_LOGN == 9 ? 32 : 64];
