#include "device/typed/copies.h"

#include "runtime/blocks.h"

void stage_resident_arrays(whole_call *call) {
    staged_array *next = call->arrays;
    EACH_ARRAY (array, &call->placed) {
        if (!array->is_for_host && is_resident(*array->at.data)) {
            matrix own = {*array->at.data, step_of(array), AS_STORED, array->stored, array->kind};
            input_part input = array->input;
            memmove(next + 1, next, (size_t)(call->arrays + call->count++ - next) * sizeof *next);
            *next = (staged_array){array,
                                   transfer_of(input.rows, input.columns, shaped(input.kind, input.stored, own), own),
                                   transfer_of(array->rows, array->columns, own, own), false};
        }
        next += !array->is_for_host;
    }
}

static matrix copy_shaped_as_own(const transfer *block) {
    return shaped(block->host.kind, block->host.stored, block->device);
}

static void add_copy(pipeline *plan, const transfer *block, matrix from, matrix to) {
    add_step(plan, OP(lacpy), &(matcopy_call){block->m, block->n, from, shaped(GENERAL, to.stored, to), 1});
}

/* Runs the plan. Refuses if the first array's diagonal is then unsafe to divide by, where that matters. */
static device_status run_and_check(pipeline *plan, const whole_call *call, direction when, scalar *diagonal) {
    const transfer *first = &call->arrays[0].up;
    index_t count = call->op->divisors & when && first->host.kind != UNIT_TRIANGULAR ? min(first->m, first->n) : 0;
    if (count > 0)
        add_download(plan,
                     transfer_of(1, count, general(diagonal, 1), general(first->device.data, first->device.ld + 1)));
    device_status status = run_pipeline(plan);
    begin_pipeline(plan, plan->backend, ANY_VALUES);
    return status == DEVICE_OK && !are_safe_divisors(count, adjacent(diagonal), call->op->admits) ? DEVICE_REFUSED
                                                                                                  : status;
}

static bool are_admitted(admission admits, int count, const real *magnitudes) {
    real largest = 0;
    for (int i = 0; i < count; i++)
        largest = isfinite(magnitudes[i]) ? larger(largest, magnitudes[i]) : INFINITY;
    return admits == ANY_VALUES || (admits == FINITE_VALUES ? isfinite(largest) : is_moderate_size(largest));
}

static device_status bring_in(pipeline *plan, whole_call *call, scalar *diagonal) {
    real magnitudes[MAX_ARRAYS] = {0};
    for (int i = 0; i < call->count; i++) {
        staged_array *array = &call->arrays[i];
        transfer *block = &array->up;
        block->device = array->down.device;
        point_to(array->field, block->device.data, block->device.ld);
        if (!(array->field->use & INPUT) || block->m == 0 || block->n == 0)
            continue;
        matrix copy = copy_shaped_as_own(block);
        is_resident(block->host.data) ? add_copy(plan, block, block->host, copy) : add_upload(plan, *block);
        add_step(plan, OP(magnitude), &(magnitude_call){block->m, block->n, copy, &magnitudes[i]});
    }
    device_status status = run_and_check(plan, call, INPUT, diagonal);
    return status == DEVICE_OK && !are_admitted(call->op->admits, call->count, magnitudes) ? DEVICE_REFUSED : status;
}

/* Whatever sets info is refused, so that the CPU reports it. */
static device_status compute(pipeline *plan, whole_call *call, scalar *diagonal) {
    add_step(plan, call->op, &call->placed.record);
    device_status status = run_and_check(plan, call, OUTPUT, diagonal);
    if (!call->placed.info || **call->placed.info == 0)
        return status;
    **call->placed.info = 0;
    return (device_status)max(status, DEVICE_REFUSED);
}

static device_status hand_out(pipeline *plan, whole_call *call) {
    if (call->narrow_outputs)
        call->narrow_outputs(call);
    for (int i = 0; i < call->count; i++) {
        transfer *block = &call->arrays[i].down;
        block->is_disposable = true;
        if (call->arrays[i].field->use & OUTPUT && block->n > 0)
            is_resident(block->host.data) ? add_copy(plan, block, copy_shaped_as_own(block), block->host)
                                          : add_download(plan, *block);
    }
    return run_pipeline(plan) == DEVICE_OK ? DEVICE_OK : DEVICE_LOST;
}

NOINLINE outcome run_on_device_copies(const executor *on, whole_call *call) {
    device_operand operands[MAX_ARRAYS];
    for (int i = 0; i < call->count; i++)
        operands[i] = (device_operand){&call->arrays[i].down.device, call->arrays[i].down.m, call->arrays[i].down.n};
    scalar *diagonal = scratch_take(min(call->arrays[0].up.m, call->arrays[0].up.n) * SCALAR_BYTES);
    pipeline plan;
    if (!diagonal || !begin_offload(&plan, on->backend, ANY_VALUES, operands, call->count, &call->is_too_large))
        return scratch_release(diagonal), DECLINED;
    device_status status = bring_in(&plan, call, diagonal);
    if (status == DEVICE_OK)
        status = compute(&plan, call, diagonal);
    if (status == DEVICE_OK)
        status = hand_out(&plan, call);
    unlock_device(on->backend, status);
    scratch_release(diagonal);
    return status == DEVICE_OK ? DONE : DECLINED;
}
