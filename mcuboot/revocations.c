/*
 * The area is a row of records, each written once. Nothing is erased, so a power cut can spoil only
 * the record that it interrupts. A record holds a tag and the start of a key's hash, so it means
 * the same to a later bootloader with another list of keys.
 */
#include "revocations.h"

#include <string.h>

#include <bootutil/bootutil.h>
#include <flash_map_backend/flash_map_backend.h>
#include <sysflash/sysflash.h>

#ifdef FALCONET_REVOCATION_AREA

#define TAG "FRK\1" /* its last byte is the format's version */
enum { TAG_SIZE = 4, NAME_SIZE = 28, MOST_RECORDS = 128 };
enum { RECORD_SIZE = BOOT_MAX_ALIGN > 32 ? BOOT_MAX_ALIGN : 32 };

struct record {
    _Alignas(4) uint8_t bytes[RECORD_SIZE];
};

/* With no key, a blank one. */
static struct record record_of(const struct flash_area *area, const uint8_t *key_hash)
{
    struct record record;
    memset(record.bytes, flash_area_erased_val(area), sizeof record);
    if (key_hash != NULL) {
        memcpy(record.bytes, TAG, TAG_SIZE);
        memcpy(record.bytes + TAG_SIZE, key_hash, NAME_SIZE);
    }
    return record;
}

/* Every boot reads the records, and some chips have no sector under 128 kB. */
static uint32_t records_in(const struct flash_area *area)
{
    const uint32_t records = flash_area_get_size(area) / RECORD_SIZE;
    return records < MOST_RECORDS ? records : MOST_RECORDS;
}

enum likeness { UNREADABLE, OTHER, SAME };

static enum likeness compare(const struct flash_area *area, uint32_t number,
                             const struct record *wanted)
{
    struct record found;
    if (flash_area_read(area, number * RECORD_SIZE, &found, sizeof found) != 0)
        return UNREADABLE;
    return memcmp(&found, wanted, sizeof found) == 0 ? SAME : OTHER;
}

/* Flash with ECC cannot read a record that was interrupted, so one failure is passed over. */
int falconet_revocation_count(const uint8_t *key_hash)
{
    const struct flash_area *area;
    if (flash_area_open(FALCONET_REVOCATION_AREA, &area) != 0)
        return -1;
    const struct record wanted = record_of(area, key_hash);
    int count = 0;
    bool is_readable = false;
    //@ loop unroll MOST_RECORDS;
    for (uint32_t number = 0; number < records_in(area); number++) {
        const enum likeness likeness = compare(area, number, &wanted);
        count += likeness == SAME;
        is_readable |= likeness != UNREADABLE;
    }
    flash_area_close(area);
    return is_readable ? count : -1;
}

int falconet_revocation_room(void)
{
#ifdef MCUBOOT_DIRECT_XIP
    /* MCUboot may erase the image that revokes, and then has only the older one to start. */
    return 0;
#else
    return falconet_revocation_count(NULL);
#endif
}

/* An interrupted record may look blank and yet not take a write. The next one is then tried. */
bool falconet_revocation_add(const uint8_t *key_hash)
{
    const struct flash_area *area;
    if (flash_area_open(FALCONET_REVOCATION_AREA, &area) != 0)
        return false;
    const struct record blank = record_of(area, NULL), record = record_of(area, key_hash);
    bool is_added = false;
    for (uint32_t number = 0; number < records_in(area) && !is_added; number++)
        is_added = compare(area, number, &blank) == SAME &&
                   flash_area_write(area, number * RECORD_SIZE, &record, sizeof record) == 0 &&
                   compare(area, number, &record) == SAME;
    flash_area_close(area);
    return is_added;
}

#endif
