#ifndef STAND_IN_BOOTUTIL_H
#define STAND_IN_BOOTUTIL_H

#include <stdint.h>

#define BOOT_HOOK_REGULAR 1
#define BOOT_MAX_ALIGN 8

typedef enum { FIH_FAILURE = -1, FIH_SUCCESS, FIH_BOOT_HOOK_REGULAR } fih_ret;
#define FIH_DECLARE(name, value) fih_ret name = value
#define FIH_SET(name, value) name = value
#define FIH_EQ(one, other) ((one) == (other))
#define FIH_CALL(function, result, ...) result = function(__VA_ARGS__)
#define FIH_RET(value) return value

extern uint32_t secondary_offset;
#define boot_get_state_secondary_offset(state, area) ((area)->fa_id == 1 ? secondary_offset : 0)

#endif
