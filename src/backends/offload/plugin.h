#pragma once

#include "backends/offload/device.h"

/* Opens the plug-in of a back end. If that fails, returns NULL and writes the reason. */
const device_interface *load_plugin(backend_id id, char reason[MESSAGE_BYTES]);
