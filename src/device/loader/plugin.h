#pragma once

#include "device/plugin.h"
#include "runtime/settings.h"

/* Whether a back end's plug-in came with this copy of xblas. */
bool has_plugin(backend_id id);

/* Opens the plug-in of a back end. If that fails, returns NULL and writes the reason. */
const device_plugin *load_plugin(backend_id id, char reason[MESSAGE_BYTES]);

/* The folder that holds the /dev, /proc and /sys in which to look for a GPU. The tests' fake device has its own. */
const char *machine_root(void);
