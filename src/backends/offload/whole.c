#include "backends/offload/whole.h"

#include "backends/cpu/cpu.h"
#include "runtime/pool.h"
#include "runtime/scratch.h"

static void place_operands(device_layout *layout, whole_call *call) {
    for (binding *operand = call->operands; operand < call->operands + call->count; operand++) {
        matrix placed = operand->input.device = operand->block.device =
            place(layout, operand->block.m, operand->block.n, operand->block.host);
        *operand->data = placed.data;
        if (operand->ld)
            *operand->ld = placed.ld;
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
        if (operand->replaces_input)
            block.host.data = landing, block.host.ld = block.m, block.host_inc = 1;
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

/* At most one operand replaces an input. */
outcome run_whole(const backend *self, whole_call *call) {
    offloader *owner = self->offloader;
    const transfer *replaced = NULL;
    for (const binding *operand = call->operands; operand < call->operands + call->count; operand++)
        replaced = operand->replaces_input ? &operand->block : replaced;
    scalar *landing =
        device_has(self, call->op)
            ? scratch_take(max(call->diagonal_length, replaced ? replaced->m * replaced->n : 0) * SCALAR_BYTES)
            : NULL;
    if (!landing || !take_turn(owner, PRECISION)) {
        scratch_release(landing);
        return DECLINED;
    }
    device_layout layout = {0};
    place_operands(&layout, call);
    device_status status = reserve_layout(owner, &layout);
    place_operands(&layout, call);
    pipeline plan;
    begin_pipeline(&plan, owner, call->admits);
    if (status == DEVICE_OK)
        status = compute(&plan, call, landing);
    begin_pipeline(&plan, owner, ANY_VALUES);
    if (status == DEVICE_OK)
        status = fetch(&plan, call, landing);
    end_turn(owner, status);

    if (status == DEVICE_OK && replaced) {
        delivery job = {replaced, landing, max(1, TALLEST_COLUMN / 4 / replaced->m)};
        parallel_for(width_for(streaming_nanoseconds(4 * replaced->m * replaced->n)),
                     divide_up(replaced->n, job.columns_per_task), deliver_columns, &job);
    }
    scratch_release(landing);
    return status == DEVICE_OK ? DONE : DECLINED;
}
