#include "dispatch/residence.h"

#include "backends/cpu/cpu.h"
#include "backends/offload/resident.h"
#include "backends/offload/whole.h"
#include "dispatch/choice.h"
#include "runtime/message.h"
#include "runtime/scratch.h"

#include <stdlib.h>

/* A resident array and its copy on the host, each from its lowest address. */
typedef struct {
    const array_field *array;
    char *device, *host;
    index_t runs, run_bytes, device_pitch;
} loan;

typedef struct {
    int count;
    loan each[MAX_ARRAYS];
} loan_list;

/* Only the stored triangle goes back, since another thread may be at work on the other. */
static void give_back(const loan *copy) {
    const array_field *array = copy->array;
    if (array->stored == WHOLE) {
        copy_or_stop(
            (byte_copy){copy->device, copy->host, copy->run_bytes, copy->runs, copy->device_pitch, copy->run_bytes});
        return;
    }
    for (index_t j = 0; j < copy->runs; j++) {
        range own = rows_in(array->stored, array->rows, j);
        index_t skipped = own.first * array->element_bytes, bytes = length(own) * array->element_bytes;
        copy_or_stop((byte_copy){copy->device + j * copy->device_pitch + skipped,
                                 copy->host + j * copy->run_bytes + skipped, bytes, 1, bytes, bytes});
    }
}

/* syevr's outputs are listed at the most that they could hold, which may be more than the program has allocated. */
static void keep_within_block(loan *copy) {
    memory_block block = block_holding(copy->device);
    index_t room = block.start + block.bytes - copy->device;
    copy->run_bytes = min(copy->run_bytes, room);
    copy->runs = min(copy->runs, (room - copy->run_bytes) / copy->device_pitch + 1);
}

static loan borrow(const array_field *array) {
    index_t step = step_of(array), runs = step == 0 ? 1 : array->columns, bytes = array->element_bytes;
    char *lowest = (char *)*array->at.data + min(0, (runs - 1) * step * bytes);
    loan copy = {
        array, lowest, scratch_take(runs * array->rows * bytes), runs, array->rows * bytes, max(1, labs(step)) * bytes};
    if (!copy.host)
        stop("a call on data from xblas_device_malloc needs %lld bytes of host memory for a copy, and there are not so "
             "many",
             (long long)bytes_of(array));
    point_to(array, copy.host + (step < 0 ? (runs - 1) * bytes : 0),
             array->is_vector ? (step > 0) - (step < 0) : array->rows);
    keep_within_block(&copy);
    if (array->use & INPUT)
        copy_or_stop((byte_copy){copy.host, copy.device, copy.run_bytes, copy.runs, copy.run_bytes, copy.device_pitch});
    return copy;
}

static void borrow_all(loan_list *loans, const open_record *open, bool is_for_host) {
    for (const array_field *array = open->arrays; array < open->arrays + open->count; array++)
        if (array->is_for_host == is_for_host && is_resident(*array->at.data))
            loans->each[loans->count++] = borrow(array);
}

typedef struct {
    index_t resident, on_host;
} byte_counts;

static byte_counts count_bytes(const open_record *open) {
    byte_counts counts = {0, 0};
    for (const array_field *array = open->arrays; array < open->arrays + open->count; array++)
        if (!array->is_for_host)
            *(is_resident(*array->at.data) ? &counts.resident : &counts.on_host) += bytes_of(array);
    return counts;
}

/* Returns the back end that has run the call, or CPU. Where cuBLAS may not work in place, our kernels stand in. */
static backend_id try_in_place(request call, byte_counts bytes) {
    backend_id id = call.op == OP_MAGNITUDE ? CUDA : settings()->backend;
    if (id == AUTO)
        id = best_for_resident_data(PRECISION, call.op, call.record, bytes.resident, bytes.on_host);
    if (id == CUBLAS && !start_offloader(offload_backend(id)->offloader) &&
        run_as_it_is(offload_backend(id), call.op, call.record) == DONE)
        return CUBLAS;
    return (id == CUDA || id == CUBLAS) && run_as_it_is(offload_backend(CUDA), call.op, call.record) == DONE ? CUDA
                                                                                                             : CPU;
}

static placement run_on_copies(request call, const open_record *open) {
    const any_call *record = &open->call;
    if (call.op == OP_MAGNITUDE) {
        *record->magnitude.magnitude = matrix_magnitude(record->magnitude.m, record->magnitude.n, record->magnitude.a);
        return (placement){CPU, NO_REASON};
    }
    if (call.op == OP_IMATCOPY && record->matcopy.a.data != record->matcopy.b.data)
        call.op = OP_OMATCOPY;
    placement result = run_on_host_data(PRECISION, call);
    return (placement){result.where, result.where == CPU ? COPIED_TO_HOST : result.why};
}

static bool has_resident_array(const open_record *open) {
    for (const array_field *array = open->arrays; array < open->arrays + open->count; array++)
        if (is_resident(*array->at.data))
            return true;
    return false;
}

static placement run_single(request call) {
    open_record open;
    list_arrays(&open, call.op, call.record);
    if (!has_resident_array(&open))
        return run_on_host_data(PRECISION, call);
    call.record = &open.call;
    loan_list loans = {0};
    borrow_all(&loans, &open, true);
    byte_counts bytes = count_bytes(&open);
    placement result = {(uint8_t)(bytes.resident > 0 ? try_in_place(call, bytes) : CPU), NO_REASON};
    if (result.where == CPU) {
        if (resident_keeper()->state != READY) /* and outputs may be half written */
            stop_for_lost_data();
        borrow_all(&loans, &open, false);
        result = run_on_copies(call, &open);
    }
    for (const loan *copy = loans.each; copy < loans.each + loans.count; copy++)
        if (copy->array->use & OUTPUT)
            give_back(copy);
    scratch_release(loans.each[0].host);
    return result;
}

static int resident_operands(product_call call) {
    return is_resident(call.c.data) + (call.k > 0 ? is_resident(call.a.data) + is_resident(call.b.data) : 0);
}

/* An evenly spaced batch that is all resident is one launch. Any other that has resident data goes one by one. */
static placement run_batch(request call) {
    const batch_call *batch = call.record;
    int resident = 0;
    for (index_t i = 0; i < (batch->c.list ? batch->count : 1) && resident == 0; i++)
        resident = resident_operands(batch_member(batch, i));
    if (resident == 0)
        return run_on_host_data(PRECISION, call);
    placement result = {(uint8_t)(!batch->c.list && resident == 3 ? try_in_place(call, (byte_counts){1, 0}) : CPU),
                        NO_REASON};
    for (index_t i = result.where == CPU ? 0 : batch->count; i < batch->count; i++) {
        product_call member = batch_member(batch, i);
        result = run_single((request){OP_GEMM, &member, call.work, call.caller});
    }
    return result;
}

placement JOIN(run_on_any_data_, PREFIX)(request call) {
    return call.op == OP_GEMM_BATCH ? run_batch(call) : run_single(call);
}
