#ifndef STAND_IN_BOOTUTIL_LOG_H
#define STAND_IN_BOOTUTIL_LOG_H

#include <stdio.h>

extern char last_log[100];

#define BOOT_LOG_MODULE_DECLARE(module) struct module
#define BOOT_LOG_ERR(...) ((void)snprintf(last_log, sizeof last_log, __VA_ARGS__))
#define BOOT_LOG_WRN BOOT_LOG_ERR

#endif
