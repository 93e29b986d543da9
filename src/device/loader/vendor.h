/* Finds cuBLAS and cuSOLVER for the wheel's plug-in, which is linked with neither so that it suits CUDA 12 and 13. */
#pragma once

#include "device/plugin.h"

/* Puts a matching pair in the global scope. If there is none, returns false and writes the reason. */
bool open_vendor_libraries(char reason[MESSAGE_BYTES]);
