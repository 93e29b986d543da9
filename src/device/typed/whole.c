#include "device/typed/whole.h"

#include "device/resident.h"
#include "runtime/pool.h"

enum { DELIVERED_BYTES_PER_NANOSECOND = 16 }; /* by one thread */

/* Kernels load whole elements, where C aligns a complex number only as its parts. */
bool prepare_whole(whole_call *call, operation *op, const void *record) {
    call->op = op, call->record = record, call->count = 0, call->narrow_outputs = NULL;
    call->has_resident_arrays = call->is_too_large = false;
    list_arrays(&call->placed, op, record);
    EACH_ARRAY (array, &call->placed) {
        bool stays = is_resident(*array->at.data);
        if ((step_of(array) == 0 && array->use & OUTPUT) || (stays && (uintptr_t)*array->at.data % SCALAR_BYTES != 0))
            return false;
        call->has_resident_arrays |= stays;
        if (stays || array->is_for_host)
            continue;
        matrix host = {*array->at.data, step_of(array), AS_STORED, array->stored, array->kind};
        transfer block = array->is_vector ? (transfer){array->columns, 1, host, .host_inc = host.ld}
                                          : transfer_of(array->rows, array->columns, host, host);
        transfer up = block;
        if (!array->is_vector)
            up.m = array->input.rows, up.n = array->input.columns,
            up.host = shaped(array->input.kind, array->input.stored, host);
        call->arrays[call->count++] = (staged_array){array, up, block, array->use == IN_PLACE && !op->resume};
    }
    return true;
}

#define EACH_STAGED(array, call) \
    for (staged_array *array = (call)->arrays; array < (call)->arrays + (call)->count; array++)

/* How much of the first array's diagonal is to be checked, as it goes in or as it comes out. */
static index_t divisor_count(const whole_call *call, direction when) {
    const transfer *first = &call->arrays[0].up;
    bool matters = call->op->divisors & when && !call->has_resident_arrays && first->host.kind != UNIT_TRIANGULAR;
    return matters ? min(first->m, first->n) : 0;
}

/* Nothing of the caller's inputs is written yet. Whatever sets info is refused, so that the CPU reports it. */
static device_status compute(pipeline *plan, whole_call *call, scalar *diagonal) {
    plan->is_staged = !call->has_resident_arrays;
    EACH_STAGED (array, call) {
        if (array->field->use & INPUT && array->up.m > 0 && array->up.n > 0)
            add_upload(plan, array->up);
    }
    add_step(plan, call->op, &call->placed.record);
    index_t divisors = divisor_count(call, OUTPUT);
    matrix first = call->arrays[0].up.device;
    if (divisors > 0)
        add_download(plan, transfer_of(1, divisors, general(diagonal, 1), general(first.data, first.ld + 1)));
    device_status status = run_pipeline(plan);
    if (call->has_resident_arrays)
        return status;
    index_t *info = call->placed.info ? *call->placed.info : &(index_t){0};
    if (status == DEVICE_OK && (*info != 0 || !are_safe_divisors(divisors, adjacent(diagonal), call->op->admits)))
        status = DEVICE_REFUSED;
    *info = 0;
    if (status == DEVICE_OK && call->narrow_outputs)
        call->narrow_outputs(call);
    return status;
}

static device_status fetch(pipeline *plan, whole_call *call, scalar *landing) {
    begin_pipeline(plan, plan->backend, ANY_VALUES);
    EACH_STAGED (array, call) {
        transfer block = array->down;
        block.is_disposable = call->has_resident_arrays || (!array->replaces_input && !call->op->resume);
        if (array->replaces_input) {
            block.host.data = landing, block.host.ld = block.m, block.host_inc = 1;
            landing += block.m * block.n;
        }
        if (array->field->use & OUTPUT && block.n > 0)
            add_download(plan, block);
    }
    device_status status = run_pipeline(plan);
    return status != DEVICE_OK && call->has_resident_arrays ? DEVICE_LOST : status;
}

typedef struct {
    const transfer *block;
    const scalar *landing;
    index_t columns_per_task;
} delivery;

static void deliver_columns(void *context, index_t task, int worker) {
    (void)worker;
    const delivery *job = context;
    range columns = piece_of(job->block->n, job->columns_per_task, task);
    unstage(job->block, (range){0, job->block->m}, columns, job->landing + columns.first * job->block->m);
}

static void deliver(whole_call *call, const scalar *landing) {
    EACH_STAGED (array, call) {
        const transfer *block = &array->down;
        if (!array->replaces_input)
            continue;
        delivery job = {block, landing, max(1, TALLEST_COLUMN / 4 / block->m)};
        parallel_for(width_for(block->m * block->n * SCALAR_BYTES / DELIVERED_BYTES_PER_NANOSECOND),
                     divide_up(block->n, job.columns_per_task), deliver_columns, &job);
        landing += block->m * block->n;
    }
}

NOINLINE outcome run_whole(const executor *on, whole_call *call) {
    device_operand operands[MAX_ARRAYS];
    index_t replaced = 0;
    EACH_STAGED (array, call) {
        operands[array - call->arrays] = (device_operand){&array->down.device, array->down.m, array->down.n};
        array->replaces_input &= !call->has_resident_arrays;
        replaced += array->replaces_input ? array->down.m * array->down.n : 0;
        call->is_too_large |= call->op->resume && array->down.m > TALLEST_COLUMN && !call->has_resident_arrays;
    }
    call->is_too_large |= call->op->holds_whole_columns && !call->has_resident_arrays &&
                          call->arrays[0].up.m > on->backend->context->facts.panel_rows[PRECISION];
    admission admits = call->has_resident_arrays ? ANY_VALUES : call->op->admits;
    if (!are_safe_divisors(divisor_count(call, INPUT), diagonal_of(call->arrays[0].up.host), admits))
        return DECLINED;
    scalar *landing = scratch_take(max(divisor_count(call, OUTPUT), replaced) * SCALAR_BYTES);
    pipeline plan;
    if (!landing || !begin_offload(&plan, on->backend, admits, operands, call->count, &call->is_too_large))
        return scratch_release(landing), DECLINED;
    EACH_STAGED (array, call) {
        array->up.device = array->down.device;
        point_to(array->field, array->up.device.data, array->field->is_vector ? 1 : array->up.device.ld);
    }
    bool by_columns = goes_by_columns(call);
    device_status status = by_columns ? run_by_columns(&plan, call, landing) : compute(&plan, call, landing);
    bool has_results = by_columns || status == DEVICE_OK;
    if (has_results && !by_columns)
        status = fetch(&plan, call, landing);
    unlock_device(on->backend, status);
    if (status == DEVICE_OK)
        deliver(call, landing);
    scratch_release(landing);
    if (status == DEVICE_OK || call->has_resident_arrays)
        return outcome_in_place(call->op, status);
    if (!has_results || !call->op->resume || wrote_nothing(&plan))
        return DECLINED;
    if (plan.downloads_done < plan.download_count)
        call->op->resume(on->fallback, call->record, plan.downloads_done, plan.columns_done);
    return DONE;
}

outcome run_in_place(device_backend *backend, operation *op, const void *record) {
    if (!can_compute(backend, PRECISION))
        return DECLINED;
    const named_routine *routine = find_routine(backend, op);
    whole_call call;
    if (!(is_portable(op) || (routine && routine->works_in_place)) || !prepare_whole(&call, op, record))
        return DECLINED;
    return call.count > 0 ? run_whole(&backend->streaming, &call)
                          : outcome_in_place(op, run_resident(backend, op, record));
}
