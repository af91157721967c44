/* WP: the search of a CBOR map of any length for any key, and the writers. */
#include "harness.h"
#include "mask.h"

size_t key_len, longest;
#define strlen(key) key_len

/*@ requires INPUT(bytes, len) && READABLE(key, len);
    assigns \nothing; */
int compare(const uint8_t *bytes, const uint8_t *key, size_t len);
#define memcmp compare

#define SPAN(c) (SET((c)->next) && SET((c)->end) && !APART((c)->next, (c)->end) && 0 <= LEFT(c))
#define CURSOR(in) (SPAN(in) && LEFT(in) <= longest <= INT32_MAX && INPUT((in)->next, LEFT(in)))
#define IS_STRING(item) ((item)->type == CBOR_BYTES || (item)->type == CBOR_TEXT)
#define ITEM(item, end)                                                                            \
    (SET((item)->type) && SET((item)->value) && SET((item)->bytes) &&                              \
     !APART((item)->bytes, end) &&                                                                 \
     (!IS_STRING(item) || (INPUT((item)->bytes, (item)->value) && (item)->value <= longest)))

#define WRITER(out)                                                                                \
    (\valid(out) && SPAN(out) && APART(out, (out)->end) && LEFT(out) <= INT32_MAX &&               \
        ROOM((out)->next, LEFT(out)))
#define WRITES(out) (out)->next, ALL(\at((out)->next, Pre), \at(LEFT(out), Pre))
#define MOVED(out, most)                                                                           \
    (WRITER(out) && 0 <= (out)->next - \at((out)->next, Pre) <= (most) && STAYS_WRITTEN)

#define char uint8_t /* WP keeps each type in a memory of its own */
#include "cbor.c"

/*@ requires \valid(in) && \valid(item) && APART(in, item) && CURSOR(in);
    requires APART(in, in->end) && APART(item, in->end);
    assigns in->next, item->type, item->value, item->bytes;
    ensures \result ==> CURSOR(in) && ITEM(item, in->end); */
static bool read_item(struct cbor_cursor *in, struct cbor_item *item);

/*@ requires \valid(item) && APART(item, map.end) && CURSOR(&map) && READABLE(key, key_len);
    requires \valid_read(map.end - 1); // even an empty map follows a packet's header
    assigns *item;
    ensures \result ==> ITEM(item, map.end) && item->type == type;
    check ensures vacuous: !\result; */
bool boot_cbor_find(struct cbor_cursor map, const char *key, enum cbor_type type,
                    struct cbor_item *item);

/* The request may be where the reply goes. */
#define APPENDS(input, len, most)                                                                  \
    requires WRITER(out) && INPUT(input, len) && APART(out, input);                                \
    assigns WRITES(out);                                                                           \
    ensures MOVED(out, most)

//@ requires WRITER(out); assigns WRITES(out); ensures MOVED(out, 1);
static void put_byte(struct cbor_cursor *out, uint32_t byte);
//@ requires WRITER(out); assigns WRITES(out); ensures MOVED(out, 5);
void boot_cbor_put(struct cbor_cursor *out, enum cbor_type type, uint32_t value);
//@ APPENDS((uint8_t *)bytes, len, 5 + len);
void boot_cbor_put_string(struct cbor_cursor *out, enum cbor_type type, const void *bytes,
                          uint32_t len);
//@ APPENDS(text, key_len, 5 + key_len);
void boot_cbor_put_text(struct cbor_cursor *out, const char *text);
//@ APPENDS(key, key_len, 10 + key_len); check ensures vacuous: LEFT(out) == \old(LEFT(out));
void boot_cbor_put_number(struct cbor_cursor *out, const char *key, uint32_t value);
//@ APPENDS(key, key_len, 10 + key_len);
void boot_cbor_put_flag(struct cbor_cursor *out, const char *key, bool value);
