#include <flash_map_backend/flash_map_backend.h>
#include <stdlib.h>
#include <string.h>

uint8_t flash[6][SLOT_SIZE];
unsigned reads_to_failure, unreadable_areas;
int bytes_to_cut = -1, areas_open;

static const struct flash_area areas[] = {{0, SLOT_SIZE}, {1, SLOT_SIZE},   {2, SLOT_SIZE},
                                          {3, SLOT_SIZE}, {4, SECTOR_SIZE}, {5, SECTOR_SIZE}};

/* A real driver might refuse, or might not: so this counts as a fault in the caller. */
static uint8_t *within(const struct flash_area *area, uint32_t offset, uint32_t len)
{
    if (offset > area->fa_size || len > area->fa_size - offset)
        abort();
    return flash[area->fa_id] + offset;
}

int flash_area_open(uint8_t id, const struct flash_area **area)
{
    if (id >= sizeof areas / sizeof *areas)
        return -1;
    *area = &areas[id];
    areas_open++;
    return 0;
}

void flash_area_close(const struct flash_area *area)
{
    areas_open -= area != NULL;
}

int flash_area_read(const struct flash_area *area, uint32_t offset, void *bytes, uint32_t len)
{
    memcpy(bytes, within(area, offset, len), len);
    if (unreadable_areas >> area->fa_id & 1)
        return -1;
    return reads_to_failure != 0 && --reads_to_failure == 0 ? -1 : 0;
}

int flash_area_write(const struct flash_area *area, uint32_t offset, const void *bytes,
                     uint32_t len)
{
    uint8_t *target = within(area, offset, len);
    for (uint32_t i = 0; i < len && bytes_to_cut != 0; i++) {
        target[i] &= ((const uint8_t *)bytes)[i];
        bytes_to_cut -= bytes_to_cut > 0;
    }
    return 0;
}

int flash_area_erase(const struct flash_area *area, uint32_t offset, uint32_t len)
{
    memset(within(area, offset, len), 0xFF, len);
    return 0;
}

int flash_area_get_sectors(int id, uint32_t *count, struct flash_sector *sectors)
{
    *count = areas[id].fa_size / SECTOR_SIZE;
    for (uint32_t i = 0; i < *count; i++)
        sectors[i].fs_off = i * SECTOR_SIZE;
    return 0;
}

int flash_area_get_sector(const struct flash_area *area, uint32_t offset,
                          struct flash_sector *sector)
{
    sector->fs_off = offset - offset % SECTOR_SIZE;
    return offset < area->fa_size ? 0 : -1;
}
