/* The fake device computes with the CPU's back end. Each plug-in has the routines of the real one. */
#include "backends/executors.h"
#include "core/arrays.h"
#include "core/steps.h"
#include "panels.h"

#include <stdlib.h>
#include <string.h>

/* A real plug-in could not read pivots that are on the device. */
static void translate(array_list *list, operation *op, const void *record) {
    list_arrays(list, op, record);
    EACH_ARRAY (array, list) {
        if (is_on_device(*array->at.data) == array->is_for_host)
            abort();
        point_to(array, readable(*array->at.data), step_of(array));
    }
}

static void compute(operation *op, const void *record) {
    array_list list;
    translate(&list, op, record);
    run_step(&cpu_executor, op, &list.record);
}

static workspace ample_workspace(index_t size) {
    index_t count = 8 * size * size + 128 * size;
    scalar *memory = malloc(3 * (size_t)count * sizeof *memory);
    return (workspace){memory, (real *)(memory + count), {memory + 2 * count, false}, count, count, count};
}

/* A vendor's solver brings its own workspace. */
static void solve(operation *op, const void *record) {
    array_list list;
    translate(&list, op, record);
    qr_call *qr = (qr_call *)&list.record;
    svd_call *svd = (svd_call *)&list.record;
    eigen_call *eigen = (eigen_call *)&list.record;
    workspace work;
    index_t found;
    if (strstr(op->name, "qr"))
        qr->work = work = ample_workspace(qr->n);
    else if (strstr(op->name, "ges"))
        svd->work = work = ample_workspace(max(svd->m, svd->n));
    else
        eigen->z = general(eigen->a.data, eigen->a.ld), eigen->found = &found,
        eigen->work = work = ample_workspace(eigen->n);
    run_step(&cpu_executor, op, &list.record);
    free(work.scalars);
}

/* As on a real device, these stay here until they are collected. */
static int64_t kept_info, kept_pivots[MOST_ROWS];

/* A panel_call that can wait in a queue, which may outlast the algorithm that made it. */
typedef struct {
    system_call whole;
    range columns;
} queued_panel;

static void factor_panel(operation *op, const void *record) {
    const system_call *whole = &((const queued_panel *)record)->whole;
    range columns = ((const queued_panel *)record)->columns;
    index_t info = 0, first = columns.first, n = length(columns);
    matrix a = on_host(whole->a);
    system_call panel = {op == OP(getf2) ? whole->m - first : n, n, .a = block_at(a, first, first),
                         .pivots = {kept_pivots + first, true}, .info = &info};
    kept_info = first == 0 ? 0 : kept_info;
    run_step(&cpu_executor, find_operation(op == OP(getf2) ? "getrf" : "potrf", PRECISION), &panel);
    kept_info = kept_info == 0 && info > 0 ? first + info : kept_info;
    for (index_t i = first; op == OP(getf2) && i < columns.end; i++)
        kept_pivots[i] += first;
    if (op == OP(getf2))
        return;
    matrix l = applying(a.stored == UPPER ? TRANSPOSED : AS_STORED, shaped(TRIANGULAR, a.stored, a));
    if (columns.end < whole->n)
        trsm(&cpu_executor, RIGHT, whole->n - columns.end, n, 1, adjoint(block_at(l, first, first)),
             block_at(l, columns.end, first));
}

static void move_rows(operation *op, const void *record) {
    const row_moves_call *call = record;
    range sides[] = {intersect(call->columns, (range){0, call->pivots.first}),
                     intersect(call->columns, (range){call->pivots.end, call->whole->n})};
    for (int i = 0; i < COUNT_OF(sides); i++)
        laswp(&cpu_executor, call->whole->m, length(sides[i]), block_at(on_host(call->whole->a), 0, sides[i].first),
              (indices){kept_pivots, true}, call->pivots, false);
    (void)op;
}

/* The first panel finds all the factors. The others only have to come in order. */
static void factor_indefinite(operation *op, const void *record) {
    static index_t steps_taken;
    const indefinite_panel_call *call = record;
    index_t n = call->n;
    if (call->steps.first == 0) {
        lacpy(&cpu_executor, n, n, on_host(call->work), shaped(GENERAL, call->a.stored, on_host(call->a)));
        kept_info = steps_taken = 0;
        run_step(&cpu_executor, find_operation("sytrf", PRECISION),
                 &(system_call){n, n, .a = on_host(call->a), .pivots = {kept_pivots, true}, &kept_info});
    }
    if (call->steps.first != steps_taken || length(call->steps) > DEVICE_LDL_WIDTH)
        abort();
    steps_taken = call->steps.end, (void)op;
    fill_zeros(&cpu_executor, n, DEVICE_LDL_WIDTH + 1, on_host(call->w));
    fill_zeros(&cpu_executor, n, DEVICE_LDL_WIDTH + 1, on_host(call->l));
}

static void other_step(operation *op, const void *record) {
    any_record copy;
    memcpy(&copy, record, op->record_bytes);
    if (op == OP(collect)) {
        const system_call *call = record;
        *call->info = kept_info;
        for (index_t i = 0; call->pivots.data && i < min(call->m, call->n); i++)
            set_index(call->pivots, i, kept_pivots[i]);
        return;
    }
    matrix *a = op == OP(laswp)   ? &((interchange_call *)&copy)->a
                : op == OP(lacpy) ? &((matcopy_call *)&copy)->a
                                  : &((diagonal_call *)&copy)->a;
    *a = on_host(*a);
    if (op == OP(lacpy))
        ((matcopy_call *)&copy)->b = on_host(((matcopy_call *)&copy)->b);
    run_step(&cpu_executor, op, &copy);
}

/* The variants. Those from NOW on read or write host memory, so cannot be put off. */
enum { QUEUED, PANEL, MOVES, LASYF, GEQR2, LAHR2, SUBSTITUTE, NOW, STEP, SOLVER };

static device_status run(const launch *on, const void *record) {
    static fake_work *const works[] = {compute,    factor_panel,    move_rows, factor_indefinite, fake_geqr2,
                                       fake_lahr2, fake_substitute, compute,   other_step,        solve};
    int variant = on->routine->variant;
    if (strcmp(on->routine->name, "getf2") == 0 && ((const panel_call *)record)->whole->m > MOST_ROWS)
        return DEVICE_REFUSED;
    device_status status = next_status();
    if (status != DEVICE_OK)
        return status;
    has_unfinished_work = true;
    bool emulates = !IS_SINGLE && on->context->emulation_gain > 0 && strcmp(on->routine->name, "gemm") == 0;
    any_record copy;
    const panel_call *panel = record;
    operation *op = find_operation(on->routine->name, PRECISION);
    memcpy(&copy, record, op->record_bytes);
    if (variant == PANEL)
        memcpy(&copy, &(queued_panel){*panel->whole, panel->columns}, sizeof(queued_panel));
    enqueue(on->queue, emulates ? fake_emulation : works[variant], op, &copy);
    if (variant >= NOW)
        drain(on->queue);
    return DEVICE_OK;
}

// clang-format off
#define OURS(name, variant) {name, run, true, variant}
#define VENDORS(name, variant) {name, run, false, variant}
#define BLAS(row) \
    row("axpy", QUEUED), row("scal", QUEUED), row("real_scal", QUEUED), row("dot", NOW), row("nrm2", NOW), \
    row("asum", NOW), row("gemv", QUEUED), row("ger", QUEUED), row("syr", QUEUED), row("trmm", QUEUED), row("trsm", QUEUED)

extern const named_routine fake_cuda_routines[] PER_PRECISION(fake_cuda_routines),
    fake_cublas_routines[] PER_PRECISION(fake_cublas_routines),
    fake_clblast_routines[] PER_PRECISION(fake_clblast_routines);

const named_routine fake_cuda_routines[] = {
    BLAS(OURS), OURS("axpby", QUEUED), OURS("copy", QUEUED), OURS("swap", QUEUED), OURS("rot", QUEUED),
    OURS("wide_dot", NOW), OURS("iamax", NOW), OURS("symv", QUEUED), OURS("trmv", QUEUED), OURS("trsv", QUEUED),
    OURS("syr2", QUEUED), OURS("gemm", QUEUED), OURS("gemmt", QUEUED), OURS("symm", QUEUED), OURS("syrk", QUEUED),
    OURS("syr2k", QUEUED), OURS("gemm_batch", QUEUED), OURS("omatcopy", QUEUED), OURS("imatcopy", QUEUED),
    OURS("getf2", PANEL), OURS("potf2", PANEL), OURS("collect", STEP), OURS("laswp", STEP), OURS("lacpy", STEP),
    OURS("find_zero", STEP), OURS("magnitude", NOW), OURS("geqr2", GEQR2), OURS("lahr2", LAHR2),
    OURS("substitute", SUBSTITUTE), OURS("move_rows", MOVES), OURS("lasyf", LASYF), {0}};

const named_routine fake_cublas_routines[] = {
    BLAS(VENDORS), OURS("gemm", QUEUED), OURS("symm", QUEUED), VENDORS("potrf", NOW), VENDORS("geqrf", SOLVER),
    VENDORS("orgqr", SOLVER), VENDORS("gesvd", SOLVER), VENDORS("gesdd", SOLVER), VENDORS("syev", SOLVER),
    VENDORS("syevd", SOLVER), VENDORS("syevr", SOLVER), VENDORS("syevx", SOLVER), {0}};

const named_routine fake_clblast_routines[] = {BLAS(VENDORS), VENDORS("gemm", QUEUED), VENDORS("symm", QUEUED), {0}};
// clang-format on
