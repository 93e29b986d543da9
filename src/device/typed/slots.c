/* The streaming executor, for data in host memory. An operation goes to the device whole, as its descriptor says, or
 * step by step if the device lacks the kernels or the memory for that. The table has those that need more care.
 * Dispatch also sends the solvers here when their matrices are resident, since those too need screened copies. */
#include "device/typed/copies.h"
#include "device/typed/screening.h"

#include <string.h>

static bool prepare(whole_call *call, operation *op, const void *record) {
    return prepare_whole(call, op, record) && (stage_resident_arrays(call), true);
}

static outcome run_prepared(const executor *on, whole_call *call) {
    return call->has_resident_arrays ? run_on_device_copies(on, call) : run_whole(on, call);
}

/* Levels 1 and 2. Copying costs more than the CPU's whole call, so these serve forced runs and comparisons only. */

static outcome offload_as_it_is(const executor *on, operation *op, const void *record) {
    whole_call call;
    return find_routine(on->backend, op) && prepare(&call, op, record) ? run_prepared(on, &call) : DECLINED;
}

static outcome offload_update(const executor *on, operation *op, const void *record) {
    return isfinite(abs1(((const update_call *)record)->alpha)) ? offload_as_it_is(on, op, record) : DECLINED;
}

static outcome offload_level2(const executor *on, operation *op, const void *record) {
    const level2_call *call = record;
    bool is_plain = call->storage == FULL && call->a.trans != CONJUGATED && !call->conjugate_x;
    return is_plain && call->alpha != 0 && isfinite(abs1(call->alpha)) ? offload_as_it_is(on, op, record) : DECLINED;
}

static outcome offload_step_by_step(const executor *on, operation *op, const void *record) {
    return op->algorithm(on, record);
}

/* The SVD and eigenproblems are left to the CPU where LAPACK keeps more than a vendor's method would: signs, small
 * values or tiny components. */

#define SMALL_ROW_RATIO ((real)0x1p-5) /* a milder grading costs the small singular values about a digit */

static outcome offload_svd(const executor *on, operation *op, const void *record) {
    const svd_call *call = record;
    bool keeps_small_values = call->job_u == NO_VECTORS || strcmp(op->name, "gesvd") == 0;
    bool suits =
        min(call->m, call->n) > LARGEST_ITERATED_ORDER && !is_diagonal_anywhere(call->m, call->n, call->a) &&
        !(keeps_small_values && has_small_line_anywhere(call->m, call->n, call->a, SMALL_ROW_RATIO * call->magnitude));
    return suits ? offload_as_it_is(on, op, call) : DECLINED;
}

/* syevd with vectors divides and conquers in LAPACK too. */
static bool suits_divide_and_conquer(const eigen_call *call) {
    if (call->n <= LARGEST_ITERATED_ORDER || is_diagonal_anywhere(call->n, call->n, call->a))
        return false;
    if (call->wants_vectors && always_iterates(call))
        return is_evenly_filled_anywhere(call);
    return (call->wants_vectors && !selects(call)) || !is_graded_anywhere(call);
}

static void fetch_only_chosen(whole_call *call) {
    range chosen = chosen_among(call->record, ((const eigen_call *)&call->placed.record)->values);
    transfer *vectors = &call->arrays[0].down;
    vectors->n = length(chosen);
    vectors->device.data = at(vectors->device, 0, chosen.first);
}

/* Divide and conquer for the whole spectrum is the fastest way on a GPU, whichever driver was called. */
static outcome offload_eigen(const executor *on, operation *op, const void *record) {
    const eigen_call *host = record;
    real *values = suits_divide_and_conquer(host) ? scratch_take(host->n * (index_t)sizeof(real)) : NULL;
    if (!values)
        return DECLINED;
    eigen_call all = {host->n,
                      host->a,
                      general(host->a.data, host->a.ld),
                      values,
                      host->wants_vectors,
                      .chosen = {0, host->n},
                      .info = host->info,
                      .magnitude = host->magnitude};
    whole_call call;
    prepare(&call, op, &all);
    call.has_resident_arrays |= host->wants_vectors && is_resident(host->z.data);
    call.record = host, call.narrow_outputs = fetch_only_chosen;
    call.arrays[0].up.host = host->a, call.arrays[0].down.host = host->z;
    call.arrays[0].replaces_input &= host->z.data == host->a.data;
    outcome result = run_prepared(on, &call);
    if (result == DONE)
        deliver_values(host, values);
    scratch_release(values);
    return result;
}

static const struct {
    const char *name;
    runner *run;
} special_ways[] = {
    {"gemm", offload_product},    {"gemmt", offload_product},    {"symm", offload_product},
    {"syrk", offload_product},    {"syr2k", offload_product},    {"gemm_batch", offload_step_by_step},
    {"trmm", offload_triangular}, {"trsm", offload_triangular},  {"axpy", offload_update},
    {"scal", offload_update},     {"real_scal", offload_update}, {"copy", offload_as_it_is},
    {"swap", offload_as_it_is},   {"dot", offload_as_it_is},     {"nrm2", offload_as_it_is},
    {"asum", offload_as_it_is},   {"iamax", offload_as_it_is},   {"gemv", offload_level2},
    {"ger", offload_level2},      {"syr", offload_level2},       {"gesvd", offload_svd},
    {"gesdd", offload_svd},       {"syev", offload_eigen},       {"syevd", offload_eigen},
    {"syevr", offload_eigen},     {"syevx", offload_eigen},
};

/* Kept out of an algorithm's recursion, whose every level would otherwise hold a whole_call on the stack. */
static NOINLINE outcome offload_whole(const executor *on, operation *op, const void *record, bool *is_too_large) {
    whole_call call;
    prepare(&call, op, record);
    outcome result = run_prepared(on, &call);
    return *is_too_large = call.is_too_large, result;
}

runner run_streaming PER_PRECISION(run_streaming);

outcome run_streaming(const executor *on, operation *op, const void *record) {
    capability supplies = on->backend->supplies;
    if (!can_compute(on->backend, PRECISION) || (op->cost && op->cost->needs > supplies))
        return DECLINED;
    for (int i = 0; i < COUNT_OF(special_ways); i++)
        if (strcmp(special_ways[i].name, op->name) == 0)
            return special_ways[i].run(on, op, record);
    if (!op->cost)
        return DECLINED;
    bool needs_steps = supplies == LEVEL3_STEPS || !(is_portable(op) || find_routine(on->backend, op));
    outcome result = needs_steps ? DECLINED : offload_whole(on, op, record, &needs_steps);
    return needs_steps && op->algorithm && op->cost->needs == LEVEL3_STEPS ? op->algorithm(on, record) : result;
}
