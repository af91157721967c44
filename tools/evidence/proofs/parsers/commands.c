/* Eva: one packet from any state of recovery, and so any series of packets. */
#include "bootloader.h"

/* The boot state is the bootloader's own, so state.c is not proved. It may say anything. */
#define boot_state_load(storage, state) FILL(state, sizeof *(state))
#define boot_state_finish(state) FILL(state, sizeof *(state))
#define boot_state_store(...) ANY(0, 1)
#define boot_state_mend(...) ANY(0, 1)
#define boot_state_prepare(...) ANY(0, 1)
#define boot_is_blank(...) ANY(0, 1)
#define boot_put_mark(...) ANY(0, 1)
#define boot_entry_describes(...) ANY(0, 1)
#define boot_ledger_status(...) ANY(0, UINT32_MAX)

/* What cbor_items.c proves of the writers: each moves on by at most its item, and stays within. */
#include "cbor.h"
#define boot_cbor_put(out, type, value) move(out, 0 * (value))
#define boot_cbor_put_string(out, type, bytes, len) put(out, bytes, len)
#define boot_cbor_put_text(out, text) move(out, strlen(text))
#define boot_cbor_put_number(out, key, value) (move(out, strlen(key)), move(out, 0 * (value)))
#define boot_cbor_put_flag boot_cbor_put_number

static void move(struct cbor_cursor *out, uint32_t len)
{
    //@ assert 0 <= LEFT(out) <= SMP_MAX_PACKET && \valid(out->next) && \valid_read(out->end - 1);
    const int32_t left = (int32_t)LEFT(out) - (int32_t)ANY(0, 5 + len);
    out->next = (uint8_t *)out->end - (left < 0 ? 0 : left);
}

static void put(struct cbor_cursor *out, const void *bytes, uint32_t len)
{
    //@ assert INPUT(BYTES, len);
    move(out, len);
}

#define FLAGS IMAGE_FLAGS
#include "image.c"
#undef FLAGS
#include "policy.c"
#include "recovery.c"
#define UPLOAD_GOES_ON 1 /* the invariant is for WP */
#include "update.c"
#include "verdict.c"

#define LONGEST (SMP_MAX_PACKET - HEADER_SIZE)

/* No command takes two strings. The one is an object of its own, so that a read past it shows. */
static struct cbor_item string;

/* cbor_items.c and serial.c prove these three. */
bool boot_cbor_find(struct cbor_cursor map, const char *key, enum cbor_type type,
                    struct cbor_item *item)
{
    //@ assert 0 <= LEFT(&map) <= LONGEST && INPUT(map.next - 1, 1 + LEFT(&map));
    if (ANY(0, 1))
        return false;
    const bool is_string = type == CBOR_BYTES || type == CBOR_TEXT;
    *item = (struct cbor_item){type, is_string ? string.value : ANY(0, UINT32_MAX),
                               is_string ? string.bytes : NULL};
    return true;
}

uint32_t boot_smp_receive(struct smp_serial *serial, uint8_t byte)
{
    return ANY(0, SMP_MAX_PACKET);
}

void boot_smp_send(struct smp_serial *serial, uint32_t packet_len)
{
    //@ assert packet_len <= SMP_MAX_PACKET;
    ACCEPTED();
}

int main(void)
{
    const struct boot_storage storage = any_storage();
    const struct boot_device device = {&storage};
    boot_area_finish(&storage, ANY(0, BOOT_SLOTS - 1), ANY(0, UINT32_MAX));

    struct boot_recovery recovery;
    boot_recovery_start(&recovery, &device, NULL);
    FILL(&recovery.upload, sizeof recovery.upload);
    FILL(recovery.digests, sizeof recovery.digests);
    FILL(recovery.serial.frame, sizeof recovery.serial.frame);
    recovery.requests = ANY(0, UINT32_MAX);
    recovery.upload.slot = ANY(0, BOOT_SLOTS - 1);
    //@ loop unroll LONGEST + 1;
    for (string.value = 0; string.value <= LONGEST; string.value++) {
        if (ANY(0, 1))
            continue;
        string.bytes = any_bytes(string.value);
        boot_recovery_receive(&recovery, 0);
        //@ assert recovery.upload.slot < BOOT_SLOTS && recovery.device == &device;
        exit(0);
    }
}
