/* Times products and copies on the card, for the cost model. */
#pragma once

#include "backends/cuda/driver.h"

/* Queues C = A B for an n by k A and a k by n B, which are the same memory. No matrix has padding. */
typedef device_status trial_product(const launch *on, bool is_double, index_t n, index_t k, void *a, void *c);

/* Also times the link, if it is given pinned memory. */
device_status cuda_time_products(device_context *context, trial_product *multiply, const void *pinned,
                                 device_rates *found) SHARED(cuda_time_products);

/* With our own kernel. */
device_status cuda_measure(device_context *context, const void *pinned, device_rates *found);
