/* WP: a read of any range through any excerpts, and an upload's piece of any length. */
#include "bootloader.h"
#include "mask.h"

/*@ requires ROOM(to, len) && INPUT(from, len) && APART(to, from);
    assigns ALL(to, len);
    ensures STAYS_WRITTEN; */
void copy(uint8_t *to, const uint8_t *from, size_t len);
#define memcpy(to, from, len) copy((uint8_t *)(to), (const uint8_t *)(from), len)

/*@ requires ROOM(to, len);
    assigns ALL(to, len);
    ensures STAYS_WRITTEN; */
void set_to_ERASED(uint8_t *to, size_t len);

/*@ requires \valid(upload) && len == sizeof(*upload);
    assigns *upload;
    ensures UPLOADING && upload->offset == upload->len == 0 && STAYS_WRITTEN; */
void set_to_0(struct boot_upload *upload, size_t len);
#define memset(to, value, len) set_to_##value((void *)(to), len)

#define IN_ORDER (UPLOADING && upload->offset <= upload->len <= storage->slot_size)
#define UPLOAD_GOES_ON (IN_ORDER && len <= upload->len - upload->offset && STAYS_WRITTEN)

#include "image.c"
#include "update.c"

/*@ requires ROOM(BYTES, len);
    assigns ALL(BYTES, len);
    ensures STAYS_WRITTEN && (\result ==> WRITTEN(BYTES, len)); */
bool read_flash(uint32_t address, void *bytes, uint32_t len);

//@ check ensures vacuous: !\result;
bool boot_source_read(const struct boot_source *source, uint32_t address, void *bytes,
                      uint32_t len);

uint32_t slot_start, slot_size;

/*@ requires INPUT(BYTES, len) && slot_start <= address && address + len <= slot_start + slot_size;
    assigns \nothing; */
bool program_flash(uint32_t address, const void *bytes, uint32_t len);

/* commands.c proves these, but for the last. */
//@ requires area < BOOT_SLOTS; assigns \nothing;
bool boot_area_finish(const struct boot_storage *storage, uint32_t area, uint32_t len);
//@ requires area < BOOT_SLOTS; assigns \nothing;
bool boot_area_start(const struct boot_storage *storage, uint32_t area, uint32_t from,
                     uint32_t len);
//@ assigns \nothing;
static bool forget(const struct boot_storage *storage, uint32_t slot);
//@ assigns \nothing;
bool boot_state_mend(const struct boot_storage *storage);

#define STORAGE (\valid_read(storage) && SET(storage->slot_size) && APART(upload, storage))

/*@ requires STORAGE && \valid(upload);
    ensures IN_ORDER;
    check ensures vacuous: !\result; */
bool boot_upload_begin(const struct boot_storage *storage, struct boot_upload *upload,
                       uint32_t slot, uint32_t len);

#define UNIT (storage->unit)

/*@ requires IN_ORDER && STORAGE && SET(UNIT) && SET(storage->slot[upload->slot]);
    requires SET(storage->program) && storage->program == program_flash;
    requires storage->slot[upload->slot] == slot_start && storage->slot_size == slot_size;
    requires slot_start + slot_size <= UINT32_MAX && 0 < UNIT <= BOOT_WIDEST_UNIT;
    requires \forall integer at; 0 <= at < slot_size ==> at - at % UNIT + UNIT <= slot_size;
    ensures IN_ORDER;
    check ensures vacuous: !\result || len < 100; */
bool boot_upload_write(const struct boot_storage *storage, struct boot_upload *upload,
                       const void *bytes, uint32_t len);
