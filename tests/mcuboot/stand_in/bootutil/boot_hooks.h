#ifndef STAND_IN_BOOT_HOOKS_H
#define STAND_IN_BOOT_HOOKS_H

#include "bootutil.h"

fih_ret boot_image_check_hook(int img_index, int slot);

#endif
