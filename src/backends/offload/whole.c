#include "backends/offload/whole.h"

#include "backends/cpu/cpu.h"
#include "backends/offload/resident.h"
#include "runtime/pool.h"
#include "runtime/scratch.h"

static void place_operands(device_layout *layout, whole_call *call) {
    for (binding *operand = call->operands; operand < call->operands + call->count; operand++) {
        matrix placed = operand->input.device = operand->block.device =
            place(layout, operand->block.m, operand->block.n, operand->block.host);
        *operand->data = placed.data;
        if (operand->ld)
            *operand->ld = placed.ld;
        if (operand->twin.data)
            *operand->twin.data = placed.data, *operand->twin.step = operand->ld ? placed.ld : 1;
    }
}

static device_status compute(pipeline *plan, whole_call *call, scalar *diagonal) {
    for (binding *operand = call->operands; operand < call->operands + call->count; operand++)
        if (operand->is_input)
            add_upload(plan, operand->input);
    add_step(plan, call->op, call->record);
    if (call->diagonal_length > 0)
        add_download(plan, diagonal_transfer(call->diagonal_length, diagonal, call->operands[0].block.device));
    device_status status = run_pipeline(plan);
    for (index_t i = 0; status == DEVICE_OK && i < call->diagonal_length; i++)
        if (!isgreaterequal(abs1(diagonal[i]), SMALLEST_MODERATE))
            status = DEVICE_REFUSED;
    if (status == DEVICE_OK && call->narrow_outputs)
        call->narrow_outputs(call, call->context);
    return status;
}

static device_status fetch(pipeline *plan, const whole_call *call, scalar *landing) {
    for (const binding *operand = call->operands; operand < call->operands + call->count; operand++) {
        transfer block = operand->block;
        block.is_disposable = !operand->replaces_input; /* or beyond saving, beside resident data */
        if (operand->replaces_input) {
            block.host.data = landing, block.host.ld = block.m, block.host_inc = 1;
            landing += block.m * block.n;
        }
        if (operand->is_output && block.n > 0)
            add_download(plan, block);
    }
    return run_pipeline(plan);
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

static void deliver(const whole_call *call, const scalar *landing) {
    for (const binding *operand = call->operands; operand < call->operands + call->count; operand++) {
        const transfer *block = &operand->block;
        if (!operand->replaces_input)
            continue;
        delivery job = {block, landing, max(1, TALLEST_COLUMN / 4 / block->m)};
        parallel_for(width_for(streaming_nanoseconds(4 * block->m * block->n)),
                     divide_up(block->n, job.columns_per_task), deliver_columns, &job);
        landing += block->m * block->n;
    }
}

static device_status run_in_turn(offloader *owner, whole_call *call, scalar *landing) {
    device_layout layout = {0};
    place_operands(&layout, call);
    device_status status = reserve_layout(owner, &layout);
    if (status != DEVICE_OK)
        return status;
    place_operands(&layout, call);
    pipeline plan;
    begin_pipeline(&plan, owner, call->admits);
    status = compute(&plan, call, landing);
    if (status != DEVICE_OK)
        return status;
    begin_pipeline(&plan, owner, ANY_VALUES);
    status = fetch(&plan, call, landing);
    return status != DEVICE_OK && call->has_resident_operands ? DEVICE_LOST : status;
}

outcome run_whole(const backend *self, whole_call *call) {
    index_t replaced = 0;
    for (const binding *operand = call->operands; operand < call->operands + call->count; operand++)
        replaced += operand->replaces_input ? operand->block.m * operand->block.n : 0;
    scalar *landing =
        device_has(self, call->op) ? scratch_take(max(call->diagonal_length, replaced) * SCALAR_BYTES) : NULL;
    device_status status = DEVICE_REFUSED;
    if (landing && take_turn(self->offloader, PRECISION)) {
        status = run_in_turn(self->offloader, call, landing);
        end_turn(self->offloader, status);
    }
    if (status == DEVICE_OK)
        deliver(call, landing);
    scratch_release(landing);
    return status == DEVICE_OK ? DONE : DECLINED;
}

/* The same field, in another copy of the record. */
static field moved(field at, const any_call *from, any_call *to) {
    return (field){at.data ? (void **)((char *)to + ((char *)at.data - (const char *)from)) : NULL,
                   at.step ? (index_t *)((char *)to + ((char *)at.step - (const char *)from)) : NULL};
}

static void bind_array(whole_call *call, const open_record *open, const array_field *array) {
    field at = moved(array->at, &open->call, &call->record);
    binding *operand = &call->operands[call->count];
    if (array->is_vector)
        bind_vector(call, (vector *)at.data, array->columns, array->use);
    else
        bind_matrix(call, (matrix *)at.data, array->rows, array->columns, array->use);
    operand->twin = moved(array->twin, &open->call, &call->record);
}

/* Packed and band matrices and outputs with a zero increment are for the CPU. Kernels load whole elements, where C
 * aligns a complex number only as its parts. */
static bool can_take(operation op, const open_record *open) {
    for (const array_field *array = open->arrays; array < open->arrays + open->count; array++)
        if ((step_of(array) == 0 && (array->use & OUTPUT)) ||
            ((uintptr_t)*array->at.data % SCALAR_BYTES != 0 && is_resident(*array->at.data)))
            return false;
    return op < OP_GEMV || op > OP_SYR2 || open->call.level2.storage == FULL;
}

outcome run_as_it_is(const backend *self, operation op, const void *record) {
    open_record open;
    list_arrays(&open, op, record);
    if (!device_has(self, op) || !(self->offloader->plugin->works_in_place & OPERATION_BIT(op)) || !can_take(op, &open))
        return DECLINED;
    whole_call call = {op, ANY_VALUES, .record = open.call};
    for (const array_field *array = open.arrays; array < open.arrays + open.count; array++) {
        if (is_resident(*array->at.data))
            call.has_resident_operands = true;
        else if (!array->is_for_host)
            bind_array(&call, &open, array);
    }
    for (binding *operand = call.operands; operand < call.operands + call.count; operand++)
        operand->replaces_input &= !call.has_resident_operands;
    return call.count > 0 ? run_whole(self, &call) : run_resident(self->offloader, PRECISION, op, record);
}
