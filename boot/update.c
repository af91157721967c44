#include "update.h"

#include <string.h>

#include "image.h"

enum { ERASED = 0xFF };

/*
 * If power fails at an image's last word, the image may verify today and not tomorrow. So two marks
 * follow it, a unit each: one programmed before the image, and one after. An image that has neither
 * came from a probe or from an earlier release, or leaves no room for them.
 */
#define STARTED_MARK 0x01534446u /* "FDS", version 1 */

/* The address of the marks after an image of `len` bytes, or 0 if they do not fit. */
static uint32_t marks_of(const struct boot_storage *storage, uint32_t area, uint32_t len)
{
    const uint32_t offset = boot_whole_units(storage, len);
    return storage->slot_size - offset < 2 * storage->unit ? 0 : storage->slot[area] + offset;
}

bool boot_area_start(const struct boot_storage *storage, uint32_t area, uint32_t from, uint32_t len)
{
    const uint32_t marks = marks_of(storage, area, len);
    const uint32_t end = marks != 0 ? marks + 2 * storage->unit : storage->slot[area] + len;
    for (uint32_t address = storage->slot[area] + from; address < end;) {
        const uint32_t size = storage->erase(address);
        if (size == 0)
            return false;
        address += size;
    }
    return marks == 0 || boot_put_mark(storage, marks, STARTED_MARK);
}

bool boot_area_finish(const struct boot_storage *storage, uint32_t area, uint32_t len)
{
    const uint32_t marks = marks_of(storage, area, len);
    return marks == 0 || boot_put_mark(storage, marks + storage->unit, 0);
}

bool boot_area_is_unfinished(const struct boot_storage *storage, uint32_t area, uint32_t len)
{
    const uint32_t marks = marks_of(storage, area, len);
    uint32_t first = 0;
    return marks != 0 && storage->read(marks, &first, sizeof first) && first == STARTED_MARK &&
           boot_is_blank(storage, marks + storage->unit, storage->unit);
}

/* Loads the state and parses the slot. BOOT_NEW also if the slot holds no image. */
static enum boot_status load_status(const struct boot_storage *storage, uint32_t slot,
                                    struct boot_state *state, struct boot_image *image)
{
    boot_state_load(storage, state);
    if (slot >= BOOT_SLOTS || boot_image_parse(storage, slot, image) != BOOT_GOOD)
        return BOOT_NEW;
    return boot_ledger_status(BOOT_LEDGER(storage, &state->record), slot, image->id);
}

/*
 * In install mode two entries outlive a download: that of the image in slot 0, and, unless that
 * image is confirmed, a confirmed one that a revert needs.
 */
static bool is_needed(const struct boot_entry *entry, const struct boot_image *in_slot_0,
                      enum boot_status its_status)
{
    if (its_status != BOOT_NEW && boot_entry_describes(entry, in_slot_0->id))
        return true;
    return its_status < BOOT_CONFIRMED && entry->status >= BOOT_CONFIRMED;
}

/* Drops the entry of the image that a download replaces, so that it can have another trial. */
static bool forget(const struct boot_storage *storage, uint32_t slot)
{
    struct boot_state state;
    struct boot_image image;
    const enum boot_status status = load_status(storage, 0, &state, &image);
    bool is_changed = false;
    for (uint32_t owner = 0; owner < BOOT_SLOTS; owner++) {
        struct boot_entry *entry = &BOOT_LEDGER(storage, &state.record)->slot[owner];
        const bool goes =
            boot_installs(storage) ? !is_needed(entry, &image, status) : owner == slot;
        if (goes && entry->status != BOOT_NEW) {
            memset(entry, 0, sizeof *entry);
            is_changed = true;
        }
    }
#if BOOT_REPLACEABLE
    const bool is_bootloader = boot_holds_bootloaders(storage);
    is_changed |= state.record.last_download != is_bootloader;
    state.record.last_download = is_bootloader;
    /* The next bootloader in this slot must start an application itself, to be kept. */
    if (is_bootloader && state.record.starter == slot)
        memset(state.record.started, 0, sizeof state.record.started);
#endif
    boot_state_finish(&state);
    return !is_changed || boot_state_store(storage, &state);
}

/* A bootloader must leave room for the marks: a doubtful word in one could cost the device. */
static bool fits(const struct boot_storage *storage, uint32_t slot, uint32_t len)
{
    return slot < BOOT_SLOTS && len != 0 && len <= storage->slot_size &&
           (!boot_holds_bootloaders(storage) || marks_of(storage, slot, len) != 0);
}

bool boot_upload_begin(const struct boot_storage *storage, struct boot_upload *upload,
                       uint32_t slot, uint32_t len)
{
    memset(upload, 0, sizeof *upload);
    /* The image that is about to go may be the one that a damaged state would fall back on. */
    if (!fits(storage, slot, len) || !boot_state_mend(storage))
        return false;
    /* Erase first: an image that is still there would pass for a new one once it is forgotten. */
    if (!boot_area_start(storage, slot, 0, len) || !forget(storage, slot))
        return false;
    upload->slot = (uint16_t)slot;
    if (boot_holds_bootloaders(storage))
        upload->is_bootloader = true;
    upload->len = len;
    return true;
}

bool boot_upload_resume(const struct boot_storage *storage, struct boot_upload *upload,
                        uint32_t slot, uint32_t len, const void *header)
{
    uint8_t found[BOOT_HEADER_SIZE];
    memset(upload, 0, sizeof *upload);
    if (!fits(storage, slot, len) || !storage->read(storage->slot[slot], found, sizeof found) ||
        memcmp(found, header, sizeof found) != 0)
        return false;

    /* The last unit that is not blank may be half programmed, so it is written again. */
    uint32_t offset = boot_whole_units(storage, len) - storage->unit;
    while (offset != 0 && boot_is_blank(storage, storage->slot[slot] + offset, storage->unit))
        offset -= storage->unit;
    /*
     * Two builds can share a header; only their TLVs tell them apart. If some of those are written,
     * the slot may hold another build, or this one after a trial that it cannot have twice.
     */
    if (offset + storage->unit > boot_image_tlv_offset(found))
        return false;
    if (storage->ecc_sector_size != 0) {
        offset -= offset % storage->ecc_sector_size;
        if (!boot_area_start(storage, slot, offset, len))
            return false;
    }
    upload->slot = (uint16_t)slot;
    if (boot_holds_bootloaders(storage))
        upload->is_bootloader = true;
    upload->len = len;
    upload->offset = offset;
    return true;
}

bool boot_upload_write(const struct boot_storage *storage, struct boot_upload *upload,
                       const void *bytes, uint32_t len)
{
    if (len > upload->len - upload->offset)
        return false;
    storage = boot_storage_for(storage, upload->is_bootloader);
    const uint32_t unit = storage->unit;
    /*@ loop invariant UPLOAD_GOES_ON && REST(next, len, (uint8_t *)bytes, \at(len, Pre));
        loop assigns next, len, upload->offset, ALL(upload->held, BOOT_WIDEST_UNIT); */
    for (const uint8_t *next = bytes; len > 0;) {
        const uint32_t held = upload->offset % unit;
        const uint32_t address = storage->slot[upload->slot] + upload->offset - held;
        uint32_t taken = len - len % unit;
        bool written = true;
        if (held == 0 && taken != 0) {
            //@ calls program_flash;
            written = storage->program(address, next, taken);
        } else {
            taken = len < unit - held ? len : unit - held;
            memset(upload->held + held, ERASED, unit - held);
            memcpy(upload->held + held, next, taken);
            if (held + taken == unit || upload->offset + taken == upload->len)
                //@ calls program_flash;
                written = storage->program(address, upload->held, unit);
        }
        if (written && upload->offset + taken == upload->len)
            written = boot_area_finish(storage, upload->slot, upload->len);
        if (!written) {
            memset(upload, 0, sizeof *upload);
            return false;
        }
        upload->offset += taken;
        next += taken;
        len -= taken;
    }
    return true;
}

enum boot_status boot_slot_status(const struct boot_storage *storage, uint32_t slot)
{
    struct boot_state state;
    struct boot_image image;
    return load_status(storage, slot, &state, &image);
}

static void keep(struct boot_ledger *ledger, uint32_t slot)
{
    struct boot_entry *entry = &ledger->slot[slot], *other = &ledger->slot[1 - slot];
    entry->status = BOOT_CONFIRMED;
    if (other->status == BOOT_CONFIRMED)
        other->status = BOOT_FORMER;
    if (entry->counter > ledger->min_counter)
        ledger->min_counter = entry->counter;
    ledger->revoked |= entry->revokes;
}

bool boot_slot_confirm(const struct boot_storage *storage, uint32_t slot, bool may_prepare)
{
    struct boot_state state;
    struct boot_image image;
    const enum boot_status status = load_status(storage, slot, &state, &image);
    if (status == BOOT_NEW)
        return false;
    bool is_changed = status == BOOT_TRIED;
    if (is_changed)
        keep(&state.record.ledgers[BOOT_APPLICATIONS], slot);
#if BOOT_REPLACEABLE
    if (boot_starter_status(&state.record, image.id) == BOOT_TRIED &&
        boot_slot_status(storage->bootloaders, state.record.starter) == BOOT_TRIED) {
        keep(&state.record.ledgers[BOOT_BOOTLOADERS], state.record.starter);
        is_changed = true;
    }
#endif
    if (is_changed) {
        boot_state_finish(&state);
        if (!boot_state_store(storage, &state))
            return false;
        if (may_prepare)
            (void)boot_state_prepare(storage);
    }
    /* The confirmation stands even if this fails, and the next boot tries again. */
    (void)boot_state_mend(storage);
    return true;
}
