/* The descriptors of the nonsymmetric eigenproblem. Only gehrd and orghr go to a device whole. Dispatch keeps the
 * others on the CPU, and places their steps one by one. The counts for QR iteration are the customary estimates (Golub
 * and Van Loan, section 7.5.6). */
#include "lapack/schur/calls.h"

#include "lapack/qr/kin.h"
#include "lapack/qr/on_device.h"

#include <string.h>

static double square(index_t n) { return (double)n * (double)n; }
static double cube(index_t n) { return square(n) * (double)n; }

static void add_reals(array_list *list, real **data, index_t count, direction use) {
    add_host_array(list, data, count, sizeof(real), use);
}

static void add_eigenvalues(array_list *list, eigenvalues *w, index_t n) {
    add_host_array(list, &w->values, n, sizeof(scalar), OUTPUT);
    add_reals(list, &w->imaginary, n, OUTPUT);
}

static void add_form(array_list *list, schur_form *form, direction z) {
    add_matrix(list, &form->t, form->n, form->n, IN_PLACE);
    add_matrix(list, &form->z, form->z_rows, form->n, z);
}

/* ---- gebal and gebak ---- */

static outcome gebal(const executor *on, const void *record) {
    const balance_call *call = record;
    balancing how = call->how;
    *call->info = !balance(on, call->n, call->a, &how);
    *call->active = how.active;
    return DONE;
}

static void list_gebal(array_list *list, void *record) {
    balance_call *call = record;
    add_matrix(list, &call->a, call->n, call->n, call->how.permutes || call->how.scales ? IN_PLACE : UNUSED);
    add_reals(list, &call->how.factors, call->n, OUTPUT);
    list->info = &call->info;
}

static demand count_gebal(const void *record) {
    const balance_call *call = record;
    return (demand){.flops = call->how.scales ? 4 * square(call->n) : 0};
}

static outcome gebak(const executor *on, const void *record) {
    const unbalance_call *call = record;
    unbalance(&call->how, call->side, call->n, call->count, call->v);
    return (void)on, DONE;
}

static void list_gebak(array_list *list, void *record) {
    unbalance_call *call = record;
    add_matrix(list, &call->v, call->n, call->count, IN_PLACE);
    add_reals(list, &call->how.factors, call->n, INPUT);
}

static demand count_gebak(const void *record) {
    const unbalance_call *call = record;
    return (demand){.flops = call->how.scales ? (double)length(call->how.active) * (double)call->count : 0};
}

OPERATION(gebal, balance_call, list_gebal, count_gebal, gebal, .needs_host_memory = true, .level = 2);
OPERATION(gebak, unbalance_call, list_gebak, count_gebak, gebak, .needs_host_memory = true, .level = 2);

/* ---- gehrd and orghr ---- */

static outcome gehrd(const executor *on, const void *record) {
    const hessenberg_call *call = record;
    index_t n = call->n;
    if (!can_reflect(on, n, n, call->q.data ? n : 0, call->a) ||
        !reduce_to_hessenberg(on, n, call->active, call->a, call->tau))
        return DECLINED;
    if (call->q.data)
        form_hessenberg_q(on, n, call->active, call->a, call->tau, call->q);
    return DONE;
}

static outcome orghr(const executor *on, const void *record) {
    const hessenberg_call *call = record;
    index_t k = max(0, length(call->active) - 1);
    if (on->on_device && !(can_apply(on, k, call->tau + call->active.first) && reserve_for_reflectors(on, k, k, k)))
        return DECLINED;
    form_hessenberg_q(on, call->n, call->active, call->a, call->tau, call->a);
    return DONE;
}

static void list_reduction(array_list *list, hessenberg_call *call, direction tau) {
    add_matrix(list, &call->a, call->n, call->n, IN_PLACE);
    if (tau == INPUT)
        limit_input(list, &call->a, (input_part){call->active.end, call->active.end, LOWER, UNIT_TRIANGULAR});
    add_matrix(list, &call->q, call->n, call->n, OUTPUT);
    add_host_array(list, &call->tau, call->n - 1, sizeof(scalar), tau);
}

static void list_gehrd(array_list *list, void *record) { list_reduction(list, record, OUTPUT); }
static void list_orghr(array_list *list, void *record) { list_reduction(list, record, INPUT); }

static demand count_orghr(const void *record) {
    const hessenberg_call *call = record;
    return (demand){4 * cube(length(call->active)) / 3, 5 * square(call->n) / 2, (double)length(call->active)};
}

static demand count_gehrd(const void *record) {
    const hessenberg_call *call = record;
    demand need = count_orghr(call);
    return (demand){(call->q.data ? 2 : 1) * need.flops + 2 * (double)call->n * square(length(call->active)),
                    (call->q.data ? 4 : 3) * square(call->n), need.steps};
}

/* A fifth of the arithmetic is at the speed of memory. */
static const cost_figures gehrd_cost = {
    "geqrf",          ALL_STEPS,   .cpu_share = 0.5F,        .device_share = 0.06F,
    .scaling = 0.65F, .passes = 1, .serial_nanoseconds = 20, .step_microseconds = {11, 11}};

OPERATION(gehrd, hessenberg_call, list_gehrd, count_gehrd, gehrd, .cost = &gehrd_cost, .admits = MODERATE_VALUES);
OPERATION(orghr, hessenberg_call, list_orghr, count_orghr, orghr, .cost = &reflection_cost, .admits = FINITE_VALUES);

/* ---- hseqr ---- */

static void read_diagonal(matrix t, range rows, eigenvalues w) {
    for (index_t i = rows.first; i < rows.end; i++) {
        w.values[i] = *at(t, i, i);
        if (!IS_COMPLEX)
            w.imaginary[i] = 0;
    }
}

static outcome hseqr(const executor *on, const void *record) {
    const iteration_call *call = record;
    const schur_form *form = &call->form;
    index_t n = form->n;
    read_diagonal(form->t, (range){0, call->active.first}, call->w);
    read_diagonal(form->t, (range){call->active.end, n}, call->w);
    if (call->starts_z)
        fill_identity(on, n, n, form->z);
    if (length(call->active) == 1) /* which succeeds even for NaN */
        read_diagonal(form->t, call->active, call->w);
    else
        *call->info = find_schur_form(form, call->active, call->wants_form, call->w);
    /* After a failure H is an output too. */
    for (index_t j = 0; j + 2 < n && (call->wants_form || *call->info != 0); j++)
        memset(at(form->t, j + 2, j), 0, (size_t)(n - j - 2) * sizeof(scalar));
    return DONE;
}

static void list_hseqr(array_list *list, void *record) {
    iteration_call *call = record;
    add_form(list, &call->form, call->starts_z ? OUTPUT : IN_PLACE);
    add_eigenvalues(list, &call->w, call->form.n);
    list->info = &call->info;
}

static demand count_hseqr(const void *record) {
    const iteration_call *call = record;
    return (demand){.flops = ((call->wants_form ? 10 : 7) + (call->form.z_rows ? 10 : 0)) * cube(length(call->active))};
}

OPERATION(hseqr, iteration_call, list_hseqr, count_hseqr, hseqr, .needs_host_memory = true);

/* ---- trexc and trsen ---- */

/* Each rotates two rows and two columns. */
static demand swapping_work(const schur_form *form, double swaps) {
    return (demand){.flops = 6 * (double)(form->n + form->z_rows) * swaps};
}

static outcome trexc(const executor *on, const void *record) {
    const move_call *call = record;
    *call->info = !move_eigenvalue(&call->form, call->from, call->to);
    return (void)on, DONE;
}

static void list_trexc(array_list *list, void *record) {
    move_call *call = record;
    add_form(list, &call->form, IN_PLACE);
    list->info = &call->info;
}

static demand count_trexc(const void *record) {
    const move_call *call = record;
    return swapping_work(&call->form, fabs((double)(*call->from - *call->to)));
}

static outcome count_flags(const executor *on, const void *record) {
    const flags_call *call = record;
    index_t rows = 0;
    for (index_t i = 0; i < call->n; i++) {
        bool is_pair = !IS_COMPLEX && i + 1 < call->n && *item(call->subdiagonal, i) != 0;
        bool is_selected = get_index(call->flags, i) || (is_pair && get_index(call->flags, i + 1));
        if (is_pair && call->moves_flags)
            set_index(call->flags, i, is_selected), set_index(call->flags, i + 1, false);
        rows += is_selected ? 1 + is_pair : 0;
        i += is_pair;
    }
    *call->rows = rows;
    return (void)on, DONE;
}

static void list_count_flags(array_list *list, void *record) {
    flags_call *call = record;
    add_subdiagonal(list, &call->subdiagonal, call->n);
    add_indices(list, &call->flags, call->n, call->moves_flags ? IN_PLACE : INPUT);
}

static outcome trsen(const executor *on, const void *record) {
    const cluster_call *call = record;
    const schur_form *form = &call->form;
    *call->info = !reorder_schur_form(form, call->flags);
    if (*call->info == 0 && (call->s || call->sep))
        measure_cluster(on, form->n, call->m, form->t, call->s, call->sep, call->work);
    if (*call->info != 0 && call->s)
        *call->s = 0;
    if (*call->info != 0 && call->sep)
        *call->sep = 0;
    read_eigenvalues(form->t, (range){0, form->n}, call->w);
    return DONE;
}

static void list_trsen(array_list *list, void *record) {
    cluster_call *call = record;
    add_form(list, &call->form, IN_PLACE);
    add_indices(list, &call->flags, call->form.n, INPUT);
    add_eigenvalues(list, &call->w, call->form.n);
    add_workspace(list, &call->work, 0, 0, 0);
    list->info = &call->info;
}

/* As if the selected eigenvalues were spread evenly. */
static demand count_trsen(const void *record) {
    const cluster_call *call = record;
    return swapping_work(&call->form, (double)call->m * (double)(call->form.n - call->m) / 2);
}

OPERATION(trexc, move_call, list_trexc, count_trexc, trexc, .needs_host_memory = true, .level = 2);
OPERATION(count_flags, flags_call, list_count_flags, NULL, count_flags, .needs_host_memory = true);
OPERATION(trsen, cluster_call, list_trsen, count_trsen, trsen, .needs_host_memory = true);

/* ---- trevc and trsyl ---- */

static int count_sides(matrix left, matrix right) { return (left.data != NULL) + (right.data != NULL); }

static outcome trevc(const executor *on, const void *record) {
    const eigenvector_call *call = record;
    if (call->right.data)
        find_eigenvectors(on, RIGHT, call->n, call->t, call->flags, call->transforms, call->right, call->work);
    if (call->left.data)
        find_eigenvectors(on, LEFT, call->n, call->t, call->flags, call->transforms, call->left, call->work);
    return DONE;
}

static void list_trevc(array_list *list, void *record) {
    eigenvector_call *call = record;
    add_matrix(list, &call->t, call->n, call->n, INPUT);
    add_matrix(list, &call->left, call->n, call->m, call->transforms ? IN_PLACE : OUTPUT);
    add_matrix(list, &call->right, call->n, call->m, call->transforms ? IN_PLACE : OUTPUT);
    add_indices(list, &call->flags, call->n, INPUT);
    add_host_array(list, &call->work, 2 * call->n, sizeof(scalar), UNUSED);
}

static demand count_trevc(const void *record) {
    const eigenvector_call *call = record;
    double each_side = square(call->n) * (double)call->m * (call->transforms ? 4 : 1) / 3;
    return (demand){.flops = count_sides(call->left, call->right) * each_side};
}

static outcome trsyl(const executor *on, const void *record) {
    const sylvester_call *call = record;
    *call->info = !solve_sylvester(on, &call->equation, call->scale);
    return DONE;
}

static void list_trsyl(array_list *list, void *record) {
    sylvester_call *call = record;
    sylvester_equation *equation = &call->equation;
    add_matrix(list, &equation->c, equation->m, equation->n, IN_PLACE);
    add_matrix(list, &equation->a, equation->m, equation->m, INPUT);
    add_matrix(list, &equation->b, equation->n, equation->n, INPUT);
    list->info = &call->info;
}

static demand count_trsyl(const void *record) {
    const sylvester_call *call = record;
    double m = (double)call->equation.m, n = (double)call->equation.n;
    return (demand){.flops = m * n * (m + n)};
}

OPERATION(trevc, eigenvector_call, list_trevc, count_trevc, trevc, .needs_host_memory = true);
OPERATION(trsyl, sylvester_call, list_trsyl, count_trsyl, trsyl, .needs_host_memory = true);

/* ---- The drivers ---- */

static outcome geev(const executor *on, const void *record) {
    const eigenproblem_call *call = record;
    if (!call->active)
        return *call->info = solve_eigenproblem(on, &call->problem), DONE;
    balancing how = call->how;
    eigenproblem problem = call->problem;
    problem.how = &how;
    *call->info = solve_eigenproblem(on, &problem);
    *call->active = how.active;
    return DONE;
}

static void list_geev(array_list *list, void *record) {
    eigenproblem_call *call = record;
    eigenproblem *problem = &call->problem;
    index_t n = problem->n;
    add_matrix(list, &problem->a, n, n, call->active ? IN_PLACE : INPUT); /* only geevx says what it leaves there */
    add_matrix(list, &problem->left, n, n, OUTPUT);
    add_matrix(list, &problem->right, n, n, OUTPUT);
    add_eigenvalues(list, &problem->w, n);
    add_reals(list, &call->how.factors, n, OUTPUT);
    add_reals(list, &problem->value_conditions, n, OUTPUT);
    add_reals(list, &problem->vector_conditions, n, OUTPUT);
    add_workspace(list, &problem->work, 0, 0, 0);
    list->info = &call->info;
}

static demand count_geev(const void *record) {
    const eigenproblem *problem = &((const eigenproblem_call *)record)->problem;
    int sides = count_sides(problem->left, problem->right);
    return (demand){.flops = (sides > 0 ? 25 + 4.0 * sides / 3 : 10) * cube(problem->n)};
}

static outcome gees(const executor *on, const void *record) {
    const schur_call *call = record;
    *call->info = solve_schur_problem(on, &call->problem, call->selected);
    return DONE;
}

static void list_gees(array_list *list, void *record) {
    schur_call *call = record;
    schur_problem *problem = &call->problem;
    add_form(list, &problem->form, OUTPUT);
    add_eigenvalues(list, &problem->w, problem->form.n);
    add_indices(list, &problem->flags, problem->selects ? problem->form.n : 0, UNUSED);
    add_workspace(list, &problem->work, 0, 0, 0);
    list->info = &call->info;
}

static demand count_gees(const void *record) {
    const schur_form *form = &((const schur_call *)record)->problem.form;
    return (demand){.flops = (form->z_rows > 0 ? 25 : 13) * cube(form->n)};
}

OPERATION(geev, eigenproblem_call, list_geev, count_geev, geev, .needs_host_memory = true);
OPERATION(gees, schur_call, list_gees, count_gees, gees, .needs_host_memory = true);
