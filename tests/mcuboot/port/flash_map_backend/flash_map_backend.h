/* The flash interface that MCUboot's docs/PORTING.md asks of a port. */
#ifndef TEST_FLASH_MAP_BACKEND_H
#define TEST_FLASH_MAP_BACKEND_H

#include <stddef.h>
#include <stdint.h>

#define SECTOR_SIZE 0x1000u
#ifndef SLOT_SIZE
#define SLOT_SIZE (8 * SECTOR_SIZE)
#endif

/* The areas of sysflash.h, which nothing but the calls below can reach. */
extern uint8_t flash[6][SLOT_SIZE];
/* If not 0, it counts reads down, and the one that takes it to 0 fails. */
extern unsigned reads_to_failure;
/* Bit i makes area i fail every read. */
extern unsigned unreadable_areas;
/* If not negative, it counts written bytes down. At 0, as after a power cut, writes do nothing. */
extern int bytes_to_cut;
extern int areas_open;

struct flash_area {
    uint8_t fa_id;
    uint32_t fa_size;
};

struct flash_sector {
    uint32_t fs_off;
};

#define flash_area_get_id(area) ((area)->fa_id)
#define flash_area_get_size(area) ((area)->fa_size)
#define flash_area_get_off(area) ((area)->fa_id * SLOT_SIZE)
#define flash_area_get_device_id(area) 0
#define flash_area_align(area) 4u
#define flash_area_erased_val(area) ((void)(area), 0xFFu)
#define flash_sector_get_off(sector) ((sector)->fs_off)
#define flash_sector_get_size(sector) SECTOR_SIZE
#define flash_area_id_from_image_slot(slot) (slot)
#define flash_area_id_from_multi_image_slot(image, slot) (2 * (image) + (slot))
#define flash_area_id_to_multi_image_slot(image, id) ((id)-2 * (image))

int flash_area_open(uint8_t id, const struct flash_area **area);
void flash_area_close(const struct flash_area *area);
int flash_area_read(const struct flash_area *area, uint32_t offset, void *bytes, uint32_t len);
int flash_area_write(const struct flash_area *area, uint32_t offset, const void *bytes,
                     uint32_t len);
int flash_area_erase(const struct flash_area *area, uint32_t offset, uint32_t len);
int flash_area_get_sectors(int id, uint32_t *count, struct flash_sector *sectors);
int flash_area_get_sector(const struct flash_area *area, uint32_t offset,
                          struct flash_sector *sector);

#endif
