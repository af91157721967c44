#include "cbor.h"

#include <string.h>

/* The low five bits of an item's first byte. */
enum { ONE_BYTE = 24, EIGHT_BYTES = 27, INDEFINITE = 31 };

static uint32_t remaining(const struct cbor_cursor *cursor)
{
    return (uint32_t)(cursor->end - cursor->next);
}

static bool read_item(struct cbor_cursor *in, struct cbor_item *item)
{
    if (remaining(in) == 0)
        return false;
    uint32_t form = *in->next & 31;
    item->type = (enum cbor_type)(*in->next++ >> 5);
    item->value = form;
    if (form == INDEFINITE && item->type == CBOR_MAP) {
        item->value = UINT32_MAX; /* it ends at the break code, which is not an item */
    } else if (form >= ONE_BYTE) {
        uint32_t width = 1u << (form - ONE_BYTE);
        if (form > EIGHT_BYTES || width > remaining(in))
            return false;
        /*@ loop invariant CURSOR(in) && width <= in->end - in->next && \initialized(&item->value);
            loop assigns width, in->next, item->value; */
        for (item->value = 0; width > 0; width--) {
            if (item->value >> 24 != 0)
                return false;
            item->value = item->value << 8 | *in->next++;
        }
    }
    item->bytes = in->next;
    if (item->type == CBOR_BYTES || item->type == CBOR_TEXT) {
        if (item->value > remaining(in))
            return false;
        in->next += item->value;
    }
    return true;
}

static bool is_nested(enum cbor_type type)
{
    return type == CBOR_ARRAY || type == CBOR_MAP || type == CBOR_TAG;
}

bool boot_cbor_find(struct cbor_cursor map, const char *key, enum cbor_type type,
                    struct cbor_item *item)
{
    struct cbor_item name;
    if (!read_item(&map, item) || item->type != CBOR_MAP)
        return false;
    /*@ loop invariant CURSOR(&map);
        loop assigns pairs, map.next, name, *item; */
    for (uint32_t pairs = item->value; pairs > 0; pairs--) {
        if (!read_item(&map, &name) || name.type != CBOR_TEXT || !read_item(&map, item) ||
            is_nested(item->type))
            return false;
        if (name.value == strlen(key) && memcmp(name.bytes, key, name.value) == 0)
            return item->type == type;
    }
    return false;
}

static void put_byte(struct cbor_cursor *out, uint32_t byte)
{
    if (remaining(out) > 0)
        *out->next++ = (uint8_t)byte;
}

void boot_cbor_put(struct cbor_cursor *out, enum cbor_type type, uint32_t value)
{
    uint32_t width = value < ONE_BYTE ? 0 : value <= UINT8_MAX ? 1 : value <= UINT16_MAX ? 2 : 4;
    put_byte(out, (uint32_t)type << 5 | (width == 0 ? value : ONE_BYTE + width / 2));
    /*@ loop invariant width <= 4 && MOVED(out, 5 - width);
        loop assigns width, WRITES(out); */
    while (width-- > 0)
        put_byte(out, value >> 8 * width);
}

void boot_cbor_put_string(struct cbor_cursor *out, enum cbor_type type, const void *bytes,
                          uint32_t len)
{
    boot_cbor_put(out, type, len);
    /*@ loop invariant i <= len && MOVED(out, 5 + i);
        loop assigns i, WRITES(out); */
    for (uint32_t i = 0; i < len; i++)
        put_byte(out, ((const uint8_t *)bytes)[i]);
}

void boot_cbor_put_text(struct cbor_cursor *out, const char *text)
{
    boot_cbor_put_string(out, CBOR_TEXT, text, (uint32_t)strlen(text));
}

void boot_cbor_put_number(struct cbor_cursor *out, const char *key, uint32_t value)
{
    boot_cbor_put_text(out, key);
    boot_cbor_put(out, CBOR_UNSIGNED, value);
}

void boot_cbor_put_flag(struct cbor_cursor *out, const char *key, bool value)
{
    boot_cbor_put_text(out, key);
    boot_cbor_put(out, CBOR_SIMPLE, CBOR_FALSE + (uint32_t)value);
}
