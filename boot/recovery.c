#include "recovery.h"

#include "cbor.h"
#include "succession.h"

/* A packet is this header, whose 16-bit fields are big-endian, and then a CBOR map. */
enum { OPERATION, FLAGS, LENGTH, GROUP = 4, SEQUENCE = 6, COMMAND, HEADER_SIZE };
enum { READ = 0, WRITE = 2, REPLY = 1, OPERATION_BITS = 7, VERSION_BITS = 3 << 3 };

#define REQUEST(operation, group, command) ((operation) << 24 | (group) << 8 | (command))
enum request {
    ECHO = REQUEST(WRITE, 0, 0),
    ECHO_BY_READ = REQUEST(READ, 0, 0),
    CONSOLE_ECHO = REQUEST(WRITE, 0, 1),
    RESET = REQUEST(WRITE, 0, 5),
    PARAMETERS = REQUEST(READ, 0, 6),
    BOOTLOADER_INFO = REQUEST(READ, 0, 8),
    LIST = REQUEST(READ, 1, 0),
    MARK = REQUEST(WRITE, 1, 0),
    UPLOAD = REQUEST(WRITE, 1, 1),
};

enum result { OK = 0, INVALID = 3, UNSUPPORTED = 8 };

#define VERSION_TEXT_SIZE (sizeof "255.255.65535.4294967295")

static void refuse(struct cbor_cursor *reply, enum result result, const char *reason)
{
    boot_cbor_put(reply, CBOR_MAP, 2);
    boot_cbor_put_number(reply, "rc", result);
    boot_cbor_put_text(reply, "rsn");
    boot_cbor_put_text(reply, reason);
}

static void put_version(struct cbor_cursor *reply, const struct boot_image *image)
{
    const uint32_t parts[] = {image->release >> 24, image->release >> 16 & 0xFF,
                              image->release & 0xFFFF, image->build};
    char text[VERSION_TEXT_SIZE + 1], *first = text + VERSION_TEXT_SIZE;
    *first = '\0';
    //@ split image->build != 0;
    //@ dynamic_split first - text;
    //@ loop unroll 4;
    for (size_t i = image->build != 0 ? 4 : 3; i > 0; i--) {
        uint32_t part = parts[i - 1];
        //@ loop unroll 10;
        do {
            *--first = (char)('0' + part % 10);
            part /= 10;
        } while (part != 0);
        *--first = '.';
    }
    boot_cbor_put_text(reply, "version");
    boot_cbor_put_text(reply, first + 1);
}

/* A slot of the application's, or with two stages one of the bootloader's, which come after. */
#define PLACES (BOOT_STAGES * BOOT_SLOTS)
#define IS_BOOTLOADERS(place) (BOOT_REPLACEABLE && (place) >= BOOT_SLOTS)
#define SLOT_AT(place) (IS_BOOTLOADERS(place) ? (place)-BOOT_SLOTS : (place))

static enum boot_verdict parse_at(const struct boot_device *device, uint32_t place,
                                  struct boot_image *image)
{
    return boot_image_parse(boot_storage_for(device->storage, IS_BOOTLOADERS(place)),
                            SLOT_AT(place), image);
}

static bool is_bootable(struct boot_recovery *recovery, uint32_t place,
                        const struct boot_image *image, const struct boot_record *record,
                        enum boot_status status)
{
    const struct boot_device *device = recovery->device;
#if BOOT_REPLACEABLE
    if (IS_BOOTLOADERS(place))
        return image->area == boot_own_slot(device) ||
               device->ask_first_stage(image->area) == BOOT_GOOD;
#endif
    uint32_t revokes = 0;
    const bool is_unfinished =
        status == BOOT_NEW && boot_area_is_unfinished(device->storage, place, image->len);
    return status != BOOT_TRIED && !is_unfinished &&
           boot_verify(device->storage, image, &device->keys, record, &recovery->digests[place],
                       &revokes) == BOOT_GOOD;
}

__attribute__((noinline)) static void list(struct boot_recovery *recovery,
                                           struct cbor_cursor *reply)
{
    const struct boot_device *device = recovery->device;
    struct boot_state state;
    boot_state_load(device->storage, &state);
    boot_cbor_put(reply, CBOR_MAP, 1);
    boot_cbor_put_text(reply, "images");
    uint8_t *array = reply->next;
    boot_cbor_put(reply, CBOR_ARRAY, 0);

    for (uint32_t place = 0; place < PLACES; place++) {
        struct boot_image image;
        if (parse_at(device, place, &image) != BOOT_GOOD)
            continue;
        uint8_t digest[64] = {0};
        (void)device->storage->read(image.digest, digest, image.hash_size);
        const enum boot_status status = boot_ledger_status(
            &state.record.ledgers[IS_BOOTLOADERS(place)], SLOT_AT(place), image.id);
        const bool bootable = is_bootable(recovery, place, &image, &state.record, status);
        ++*array; /* a short array's length is in its first byte */
        boot_cbor_put(reply, CBOR_MAP, 6 + BOOT_REPLACEABLE);
        if (BOOT_REPLACEABLE)
            boot_cbor_put_number(reply, "image", IS_BOOTLOADERS(place));
        boot_cbor_put_number(reply, "slot", SLOT_AT(place));
        put_version(reply, &image);
        boot_cbor_put_text(reply, "hash");
        boot_cbor_put_string(reply, CBOR_BYTES, digest, image.hash_size);
        boot_cbor_put_flag(reply, "bootable", bootable);
        boot_cbor_put_flag(reply, "pending", bootable && status == BOOT_NEW);
        boot_cbor_put_flag(reply, "confirmed", status >= BOOT_CONFIRMED);
    }
}

static void forget_digests(struct boot_recovery *recovery)
{
    memset(recovery->digests, 0, sizeof recovery->digests);
}

/*
 * The area that must survive: that of the best confirmed image which still verifies. `must_clear`
 * says that slot 0 holds an image which has been started before, and may not run again.
 */
__attribute__((noinline)) static uint32_t area_to_keep(struct boot_recovery *recovery,
                                                       bool *must_clear)
{
    struct boot_decision decision;
    boot_decide(recovery->device, recovery->digests, BOOT_CONFIRMED_ONLY, &decision);
    *must_clear = BOOT_INSTALL && decision.slot != 0 && decision.verdicts[0] != BOOT_OUTRANKED &&
                  boot_slot_status(recovery->device->storage, 0) != BOOT_NEW;
    return decision.slot;
}

static enum boot_verdict verdict_on(struct boot_recovery *recovery, uint32_t slot)
{
    struct boot_decision decision;
    boot_decide(recovery->device, recovery->digests, 0, &decision);
    return (enum boot_verdict)decision.verdicts[slot];
}

/* Returns null if the next reset will run the image at this place, or why not. */
__attribute__((noinline)) static const char *objection_to(struct boot_recovery *recovery,
                                                          uint32_t place)
{
    enum boot_verdict verdict =
        IS_BOOTLOADERS(place) ? BOOT_UNTRUSTED_KEY : verdict_on(recovery, place);
#if BOOT_REPLACEABLE
    /* A key or an algorithm that we do not know may be a new bootloader's. Its trial will tell. */
    const struct boot_device *device = recovery->device;
    if (IS_BOOTLOADERS(place))
        verdict = device->ask_first_stage(SLOT_AT(place));
    else if ((verdict == BOOT_UNTRUSTED_KEY || verdict == BOOT_MALFORMED) &&
             device->ask_first_stage(1 - boot_own_slot(device)) == BOOT_GOOD)
        verdict = BOOT_GOOD;
#endif
    return verdict == BOOT_GOOD ? NULL : boot_verdict_text(verdict);
}

static const char *start_upload(struct boot_recovery *recovery, const struct boot_storage *storage,
                                uint32_t slot, uint32_t len)
{
    if (!boot_upload_begin(storage, &recovery->upload, slot, len))
        return boot_verdict_text(BOOT_FLASH_FAILED);
    (void)boot_state_prepare(storage);
    return NULL;
}

/* Returns null, or the reason for a refusal. Nothing is erased for a request that is refused. */
static const char *begin_upload(struct boot_recovery *recovery, struct cbor_cursor request,
                                const struct cbor_item *data)
{
    const struct boot_storage *storage = recovery->device->storage;
    struct cbor_item len, image;
    uint32_t address = 0;
    if (!boot_image_peek(data->bytes, data->value, &address))
        return "not a signed image";
    const bool is_bootloader =
        BOOT_REPLACEABLE && boot_slot_of(boot_storage_for(storage, true), address) < BOOT_SLOTS;
    storage = boot_storage_for(storage, is_bootloader);
    if (!boot_cbor_find(request, "len", CBOR_UNSIGNED, &len) || len.value < data->value ||
        len.value > storage->slot_size - (is_bootloader ? 2 * storage->unit : 0))
        return "does not fit the slot";

    bool must_clear = false;
    const uint32_t keep = area_to_keep(recovery, &must_clear);
#if BOOT_REPLACEABLE
    if (is_bootloader) {
        const uint32_t spare = 1 - boot_own_slot(recovery->device);
        if (boot_slot_of(storage, address) != spare)
            return "this bootloader is there; link for the other slot";
        /* With no confirmed bootloader to return to, one that hangs could be the last resort. */
        if (boot_slot_status(storage, 1 - spare) < BOOT_CONFIRMED)
            return "this bootloader is not confirmed; upload an application";
        /* The new one will take slot 0 for the image that its predecessor needs. */
        if (BOOT_INSTALL && keep != 0 && keep != BOOT_AREAS)
            return "the confirmed image is not installed; reset first";
        return start_upload(recovery, storage, spare, len.value);
    }
#endif

    /* Take the free slot, unless the client names one (from 1) or the image is linked for one. */
    uint32_t slot = keep == 0 ? 1 : 0;
    if (boot_cbor_find(request, "image", CBOR_UNSIGNED, &image) && image.value != 0)
        slot = image.value - 1;
    if (address != 0)
        slot = boot_slot_of(storage, address);
    if (BOOT_INSTALL && address != 0 && slot != 0)
        return boot_verdict_text(BOOT_MISPLACED);
    if (BOOT_INSTALL)
        slot = 1;
    if (slot >= BOOT_SLOTS)
        return "not for either slot";
    if (slot == keep)
        return BOOT_INSTALL ? "the confirmed image is there; reset first"
                            : "the confirmed image is there; link for the other slot";

    forget_digests(recovery);
    /* While such an image is in slot 0 its entry stays, and uploading it again would not help. */
    if (must_clear && storage->erase(storage->slot[0]) == 0)
        return boot_verdict_text(BOOT_FLASH_FAILED);
    return start_upload(recovery, storage, slot, len.value);
}

/* Returns null, or the reason for a refusal. A piece at the wrong offset is only ignored. */
static const char *take_piece(struct boot_recovery *recovery, struct cbor_cursor request)
{
    struct boot_upload *upload = &recovery->upload;
    struct cbor_item offset, data;
    if (!boot_cbor_find(request, "off", CBOR_UNSIGNED, &offset) ||
        !boot_cbor_find(request, "data", CBOR_BYTES, &data))
        return boot_verdict_text(BOOT_MALFORMED);
    const char *refusal = offset.value == 0 ? begin_upload(recovery, request, &data) : NULL;
    if (refusal != NULL || offset.value != upload->offset)
        return refusal;

    if (data.value > upload->len - upload->offset)
        return boot_verdict_text(BOOT_MALFORMED);
    forget_digests(recovery);
    if (!boot_upload_write(recovery->device->storage, upload, data.bytes, data.value))
        return boot_verdict_text(BOOT_FLASH_FAILED);
    const uint32_t place =
        upload->slot + (BOOT_REPLACEABLE && upload->is_bootloader ? BOOT_SLOTS : 0);
    return upload->offset < upload->len ? NULL : objection_to(recovery, place);
}

/*
 * Go's mcumgr, which speaks the first version of SMP, looks at `rc` only once `off` has reached the
 * end. Clients of the second version reject an error that has an `off`.
 */
static void upload(struct boot_recovery *recovery, struct cbor_cursor request,
                   struct cbor_cursor *reply)
{
    const bool is_first_version = (smp_packet(&recovery->serial)[OPERATION] & VERSION_BITS) == 0;
    struct cbor_item len;
    const uint32_t end =
        boot_cbor_find(request, "len", CBOR_UNSIGNED, &len) ? len.value : recovery->upload.len;
    const char *refusal = take_piece(recovery, request);
    uint8_t *map = reply->next;
    if (refusal == NULL) {
        boot_cbor_put(reply, CBOR_MAP, 1);
        boot_cbor_put_number(reply, "rc", OK);
    } else {
        refuse(reply, INVALID, refusal);
    }
    if (refusal == NULL || is_first_version) {
        ++*map;
        boot_cbor_put_number(reply, "off", refusal == NULL ? recovery->upload.offset : end);
    }
}

/* Clients mark an image to have it tried. The best image always is, so this only checks that. */
static const char *mark(struct boot_recovery *recovery, struct cbor_cursor request)
{
    struct cbor_item hash, confirm;
    if (boot_cbor_find(request, "confirm", CBOR_SIMPLE, &confirm) && confirm.value != CBOR_FALSE)
        return "only the application can confirm";
    const char *refusal = boot_verdict_text(BOOT_NO_IMAGE);
    if (!boot_cbor_find(request, "hash", CBOR_BYTES, &hash) || hash.value < BOOT_ID_SIZE)
        return refusal;
    for (uint32_t place = 0; place < PLACES && refusal != NULL; place++) {
        struct boot_image image;
        if (parse_at(recovery->device, place, &image) == BOOT_GOOD &&
            memcmp(image.id, hash.bytes, BOOT_ID_SIZE) == 0)
            refusal = objection_to(recovery, place);
    }
    return refusal;
}

/* The text moves within the packet, but never to a later place, so a forward copy is safe. */
static void echo(struct cbor_cursor request, struct cbor_cursor *reply)
{
    struct cbor_item text;
    if (!boot_cbor_find(request, "d", CBOR_TEXT, &text)) {
        refuse(reply, INVALID, boot_verdict_text(BOOT_MALFORMED));
        return;
    }
    boot_cbor_put(reply, CBOR_MAP, 1);
    boot_cbor_put_text(reply, "r");
    boot_cbor_put_string(reply, CBOR_TEXT, text.bytes, text.value);
}

/*
 * Clients choose an image format and a procedure by the bootloader's name, and know only MCUboot.
 * Ours are MCUboot's, so we give its name, and the nearest of its modes.
 */
static void describe_bootloader(struct cbor_cursor request, struct cbor_cursor *reply)
{
    enum { SWAP_USING_SCRATCH = 1, DIRECT_XIP_WITH_REVERT = 5 };
    struct cbor_item query;
    if (!boot_cbor_find(request, "query", CBOR_TEXT, &query)) {
        boot_cbor_put(reply, CBOR_MAP, 1);
        boot_cbor_put_text(reply, "bootloader");
        boot_cbor_put_text(reply, "MCUboot");
    } else if (query.value == strlen("mode") && memcmp(query.bytes, "mode", query.value) == 0) {
        boot_cbor_put(reply, CBOR_MAP, 2);
        boot_cbor_put_number(reply, "mode",
                             BOOT_INSTALL ? SWAP_USING_SCRATCH : DIRECT_XIP_WITH_REVERT);
        boot_cbor_put_flag(reply, "no-downgrade", true);
    } else {
        refuse(reply, UNSUPPORTED, "not supported");
    }
}

static void answer(struct boot_recovery *recovery, uint32_t kind, struct cbor_cursor request,
                   struct cbor_cursor *reply)
{
    const char *refusal = kind == MARK ? mark(recovery, request) : NULL;
    if (refusal != NULL) {
        refuse(reply, INVALID, refusal);
    } else if (kind == UPLOAD) {
        upload(recovery, request, reply);
    } else if (kind == LIST || kind == MARK) {
        list(recovery, reply);
    } else if (kind == ECHO || kind == ECHO_BY_READ) {
        echo(request, reply);
    } else if (kind == BOOTLOADER_INFO) {
        describe_bootloader(request, reply);
    } else if (kind == RESET || kind == CONSOLE_ECHO) {
        boot_cbor_put(reply, CBOR_MAP, 0);
    } else if (kind == PARAMETERS) {
        boot_cbor_put(reply, CBOR_MAP, 2);
        boot_cbor_put_number(reply, "buf_size", SMP_MAX_PACKET);
        boot_cbor_put_number(reply, "buf_count", 1);
    } else {
        refuse(reply, UNSUPPORTED, "not supported");
    }
}

void boot_recovery_start(struct boot_recovery *recovery, const struct boot_device *device,
                         void (*send)(uint8_t byte))
{
    memset(recovery, 0, sizeof *recovery);
    recovery->device = device;
    recovery->serial.send = send;
    (void)boot_state_mend(device->storage); /* the button comes here before boot_select */
}

static uint32_t field_16(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 8 | bytes[1];
}

bool boot_recovery_receive(struct boot_recovery *recovery, uint8_t byte)
{
    uint8_t *packet = smp_packet(&recovery->serial);
    const uint32_t len = boot_smp_receive(&recovery->serial, byte);
    /* Ignore replies: on a line that echoes, we would answer our own for ever. */
    if (len < HEADER_SIZE || field_16(packet + LENGTH) != len - HEADER_SIZE ||
        (packet[OPERATION] & REPLY) != 0)
        return false;

    /* The reply overwrites the request, so each command reads its arguments before it writes. */
    const uint32_t kind = REQUEST((uint32_t)packet[OPERATION] & OPERATION_BITS,
                                  field_16(packet + GROUP), packet[COMMAND]);
    const struct cbor_cursor request = {packet + HEADER_SIZE, packet + len};
    struct cbor_cursor reply = {packet + HEADER_SIZE, packet + SMP_MAX_PACKET};
    answer(recovery, kind, request, &reply);

    const uint32_t reply_len = (uint32_t)(reply.next - packet) - HEADER_SIZE;
    packet[OPERATION] |= REPLY;
    packet[FLAGS] = 0;
    packet[LENGTH] = (uint8_t)(reply_len >> 8);
    packet[LENGTH + 1] = (uint8_t)reply_len;
    boot_smp_send(&recovery->serial, HEADER_SIZE + reply_len);
    recovery->requests++;
    return kind == RESET;
}
