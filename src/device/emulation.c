#include "device/emulation.h"

#include "device/rates.h"

#include <math.h>

static const double least_gain = 1.25;

static bool is_faster(device_rates rates) { return rates.emulated_flops > least_gain * rates.flops[1]; }

double emulated_flops_in_use(device_rates rates) {
    emulation_choice choice = settings()->emulation;
    return choice == EMULATE_ALWAYS || (choice == EMULATE_WHERE_FASTER && is_faster(rates)) ? rates.emulated_flops : 0;
}

device_rates present_rates(const device_backend *backend) {
    device_rates rates = backend->rates;
    rates.emulated_flops = backend->emulated_flops;
    return rates;
}

/* The rates with which the back end started have what an earlier process found, such as `xblas tune`. */
static bool is_trial_due(const device_backend *backend) {
    emulation_choice choice = settings()->emulation;
    bool is_promising = has_slow_doubles(backend->rates) || is_faster(backend->rates);
    return backend->context->facts.can_emulate && backend->emulated_flops == 0 && !backend->emulation_fault &&
           (choice == EMULATE_ALWAYS || (choice == EMULATE_WHERE_FASTER && is_promising));
}

static double gain_to_tell(const device_backend *backend) {
    double flops = emulated_flops_in_use(present_rates(backend));
    return flops == 0 ? 0 : settings()->emulation == EMULATE_ALWAYS ? INFINITY : flops / backend->rates.flops[1];
}

bool is_emulation_settled(const device_backend *backend) {
    return !backend->context->facts.can_emulate ||
           (!is_trial_due(backend) && backend->context->emulation_gain == gain_to_tell(backend));
}

static device_status try_emulation(device_backend *backend) {
    const char *fault = NULL;
    device_rates emulated = {0};
    device_status status = test_emulation_d(backend, &fault);
    if (status == DEVICE_OK && !fault)
        status = test_emulation_z(backend, &fault);
    if (status == DEVICE_OK && !fault)
        status = measure_rates(backend, &emulated);
    backend->emulation_fault = status == DEVICE_OK ? fault : "the GPU had no room to try it";
    if (status != DEVICE_OK)
        return status;
    backend->emulated_flops = fault ? 0 : fmax(emulated.flops[1], backend->rates.emulated_flops);
    remember_emulation(backend, backend->emulated_flops);
    return DEVICE_OK;
}

device_status settle_emulation(void *argument) {
    device_backend *backend = argument;
    device_status status = is_trial_due(backend) ? try_emulation(backend) : DEVICE_OK;
    backend->context->emulation_gain = gain_to_tell(backend);
    return status == DEVICE_LOST ? DEVICE_LOST : DEVICE_OK;
}
