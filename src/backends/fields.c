#include "backends/fields.h"

static bool covers(const array_field *earlier, const array_field *later) {
    return *earlier->at.data == *later->at.data && !earlier->twin.data && step_of(earlier) == step_of(later) &&
           earlier->stored == WHOLE && earlier->rows >= later->rows && earlier->columns >= later->columns;
}

static void add(open_record *open, array_field array) {
    if (array.rows <= 0 || array.columns <= 0 || !*array.at.data)
        return;
    for (array_field *earlier = open->arrays; earlier < open->arrays + open->count; earlier++) {
        if (!array.is_for_host && covers(earlier, &array)) {
            earlier->twin = array.at, earlier->use |= array.use;
            return;
        }
    }
    open->arrays[open->count++] = array;
}

static void add_stored(open_record *open, matrix *a, index_t rows, index_t columns, direction use) {
    if (use != UNUSED)
        add(open,
            (array_field){{(void **)&a->data, &a->ld}, .rows = rows, columns, SCALAR_BYTES, a->stored, a->kind, use});
}

static void add_matrix(open_record *open, matrix *a, index_t m, index_t n, direction use) {
    add_stored(open, a, is_transposed(*a) ? n : m, is_transposed(*a) ? m : n, use);
}

static void add_vector(open_record *open, vector *x, index_t n, direction use) {
    if (use != UNUSED)
        add(open,
            (array_field){{(void **)&x->data, &x->inc}, .rows = 1, n, SCALAR_BYTES, .use = use, .is_vector = true});
}

static void add_list(open_record *open, void *data, index_t count, size_t element_bytes, direction use) {
    add(open, (array_field){{data, NULL}, .rows = count, 1, (index_t)element_bytes, .use = use, .is_for_host = true});
}

static void add_indices(open_record *open, indices *list, index_t count, direction use) {
    add_list(open, &list->data, count, list->wide ? 8 : 4, use);
}

/* The counts are what LAPACK's documentation asks for where a routine has no argument for them. */
static void add_workspace(open_record *open, workspace *work, index_t scalars, index_t reals, index_t integers) {
    add_list(open, &work->scalars, max(work->scalar_count, scalars), sizeof(scalar), UNUSED);
    add_list(open, &work->reals, max(work->real_count, reals), sizeof(real), UNUSED);
    add_indices(open, &work->integers, max(work->integer_count, integers), UNUSED);
}

static direction scaled_by(scalar beta) { return beta == 0 ? OUTPUT : IN_PLACE; }

static void list_update(open_record *open, operation op, update_call *call) {
    add_vector(open, &call->y, call->n, op == OP_COPY ? OUTPUT : op == OP_AXPBY ? scaled_by(call->beta) : IN_PLACE);
    add_vector(open, &call->x, call->n, op == OP_SWAP ? IN_PLACE : op == OP_AXPBY && call->alpha == 0 ? UNUSED : INPUT);
}

static void list_rotation(open_record *open, rotate_call *call) {
    add_vector(open, &call->x, call->n, IN_PLACE);
    add_vector(open, &call->y, call->n, IN_PLACE);
}

static void list_reduction(open_record *open, reduce_call *call) {
    add_vector(open, &call->x, call->n, INPUT);
    add_vector(open, &call->y, call->n, INPUT);
}

static void list_level2(open_record *open, operation op, level2_call *call) {
    bool multiplies = op <= OP_SYMV, updates = op >= OP_GER;
    direction factors = multiplies && call->alpha == 0 ? UNUSED : INPUT, use = updates ? IN_PLACE : factors;
    if (call->storage == FULL)
        add_stored(open, &call->a, call->m, call->n, use);
    else if (use != UNUSED && call->storage == BAND)
        add(open, (array_field){{(void **)&call->a.data, &call->a.ld},
                                .rows = call->below + call->above + 1,
                                call->n,
                                SCALAR_BYTES,
                                .use = use});
    else if (use != UNUSED)
        add(open,
            (array_field){
                {(void **)&call->a.data, NULL}, .rows = call->n * (call->n + 1) / 2, 1, SCALAR_BYTES, .use = use});
    add_vector(open, &call->x, updates ? call->m : x_length(call), multiplies || updates ? factors : IN_PLACE);
    add_vector(open, &call->y, updates ? call->n : y_length(call),
               multiplies ? scaled_by(call->beta)
               : updates  ? INPUT
                          : UNUSED);
}

static void list_product(open_record *open, product_call *call) {
    add_matrix(open, &call->c, call->m, call->n, scaled_by(call->beta));
    add_matrix(open, &call->a, call->m, call->k, INPUT);
    add_matrix(open, &call->b, call->k, call->n, INPUT);
}

static void list_triangular(open_record *open, triangular_call *call) {
    add_matrix(open, &call->b, call->m, call->n, IN_PLACE);
    add_matrix(open, &call->a, triangle_order(call), triangle_order(call), INPUT);
}

static void list_matcopy(open_record *open, matcopy_call *call) {
    add_matrix(open, &call->b, call->m, call->n, OUTPUT);
    add_matrix(open, &call->a, call->m, call->n, call->alpha == 0 ? UNUSED : INPUT);
}

static void list_system(open_record *open, operation op, system_call *call) {
    add_matrix(open, &call->a, call->m, call->n, op == OP_GETRS || op == OP_POTRS ? INPUT : IN_PLACE);
    add_matrix(open, &call->b, call->n, call->nrhs, IN_PLACE);
    add_indices(open, &call->pivots, min(call->m, call->n), op == OP_GETRF || op == OP_GESV ? OUTPUT : INPUT);
    add_workspace(open, &call->work, 0, 0, 0);
}

static void list_condition(open_record *open, condition_call *call) {
    add_matrix(open, &call->a, call->n, call->n, INPUT);
    add_workspace(open, &call->work, (IS_COMPLEX ? 2 : 4) * call->n, 2 * call->n, call->n);
}

static void list_qr(open_record *open, operation op, qr_call *call) {
    add_matrix(open, &call->a, call->m, call->n, IN_PLACE);
    add_list(open, &call->tau, call->k, sizeof(scalar), op == OP_GEQRF ? OUTPUT : INPUT);
    add_workspace(open, &call->work, 0, 0, 0);
}

static void list_reflection(open_record *open, reflect_call *call) {
    add_matrix(open, &call->c, call->m, call->n, IN_PLACE);
    add_stored(open, &call->a, call->side == LEFT ? call->m : call->n, call->k, INPUT);
    add_list(open, &call->tau, call->k, sizeof(scalar), INPUT);
    add_workspace(open, &call->work, 0, 0, 0);
}

static void list_svd(open_record *open, operation op, svd_call *call) {
    index_t m = call->m, n = call->n, rank = min(m, n);
    bool divides_for_vectors = op == OP_GESDD && call->job_u != NO_VECTORS;
    add_matrix(open, &call->a, m, n, INPUT); /* LAPACK may destroy it, but need not */
    add_matrix(open, &call->u, m, vector_count(call->job_u, m, rank), OUTPUT);
    add_matrix(open, &call->vt, vector_count(call->job_vt, n, rank), n, OUTPUT);
    add_list(open, &call->values, rank, sizeof(real), OUTPUT);
    add_workspace(open, &call->work, 0, rank * (divides_for_vectors ? max(5 * rank + 7, 2 * (m + n) + 1) : 7),
                  8 * rank);
}

/* A selection by value fills only some of the outputs, so the rest must keep what they hold. */
static void list_eigen(open_record *open, eigen_call *call) {
    index_t most = call->selection == VALUES_BETWEEN ? call->n : length(call->chosen),
            vectors = call->wants_vectors ? most : 0;
    add_matrix(open, &call->z, call->n, vectors, call->selection == VALUES_BETWEEN ? IN_PLACE : OUTPUT);
    add_matrix(open, &call->a, call->n, call->n, INPUT);
    add_list(open, &call->values, call->n, sizeof(real), IN_PLACE);
    add_indices(open, &call->support, 2 * vectors, IN_PLACE);
    add_workspace(open, &call->work, 0, 3 * call->n, 0);
}

/* Copies the record into the member of its type, and gives that. */
#define OPENED(member) (open->call.member = *(const __typeof__(open->call.member) *)record, &open->call.member)

void list_arrays(open_record *open, operation op, const void *record) {
    open->count = 0;
    if (op <= OP_SWAP)
        list_update(open, op, OPENED(update));
    else if (op == OP_ROT)
        list_rotation(open, OPENED(rotate));
    else if (op <= OP_IAMAX)
        list_reduction(open, OPENED(reduce));
    else if (op <= OP_SYR2)
        list_level2(open, op, OPENED(level2));
    else if (op <= OP_SYR2K)
        list_product(open, OPENED(product));
    else if (op == OP_GEMM_BATCH)
        list_product(open, &OPENED(batch)->first);
    else if (op <= OP_TRSM)
        list_triangular(open, OPENED(triangular));
    else if (op <= OP_IMATCOPY)
        list_matcopy(open, OPENED(matcopy));
    else if (op <= OP_POSV)
        list_system(open, op, OPENED(system));
    else if (op == OP_GECON)
        list_condition(open, OPENED(condition));
    else if (op <= OP_ORGQR)
        list_qr(open, op, OPENED(qr));
    else if (op == OP_ORMQR)
        list_reflection(open, OPENED(reflect));
    else if (op <= OP_GESDD)
        list_svd(open, op, OPENED(svd));
    else if (op <= OP_SYEVR)
        list_eigen(open, OPENED(eigen));
    else
        add_matrix(open, &OPENED(magnitude)->a, ((const magnitude_call *)record)->m,
                   ((const magnitude_call *)record)->n, INPUT);
}
