/* geev, geevx and gees: scale, balance, reduce to Hessenberg form, iterate, and take the vectors back. */
#include "lapack/auxiliary/auxiliary.h"
#include "lapack/qr/kin.h"
#include "lapack/schur/blocks.h"
#include "lapack/schur/calls.h"
#include "lapack/schur/conditions.h"
#include "runtime/pool.h"

/* Returns the factor. */
static real moderate(const executor *on, index_t n, matrix a, real magnitude) {
    real scale = moderating_scale(magnitude);
    if (scale != 1)
        run_copy(on, OP(omatcopy), (matcopy_call){n, n, a, a, scale});
    return scale;
}

/* `work` holds n scalars. Returns info. */
static index_t decompose(const executor *on, const schur_form *form, range active, bool wants_form, eigenvalues w,
                         scalar *work) {
    run_step(on, OP(gehrd),
             &(hessenberg_call){form->n, active, form->t, work, form->z_rows > 0 ? form->z : general(NULL, 1)});
    return find_schur_form(form, active, wants_form, w);
}

static void rescale_converged(eigenvalues w, index_t n, range active, index_t info, real factor) {
    rescale_eigenvalues(w, (range){0, min(info, active.first)}, factor);
    rescale_eigenvalues(w, (range){info, n}, factor);
}

typedef struct {
    const eigenproblem *problem;
    const balancing *how;
    side which;
} vector_job;

/* Gives a vector of the original matrix the length 1, and makes its largest component real. */
static void finish_vector(void *context, index_t k, int worker) {
    (void)worker;
    const executor *on = &cpu_executor;
    const vector_job *job = context;
    index_t n = job->problem->n, order = block_from(job->problem->a, (range){0, n}, k), largest = 0;
    if (cuts_pair(job->problem->a, (range){0, n}, k))
        return;
    matrix v = block_at(job->which == LEFT ? job->problem->left : job->problem->right, 0, k);
    scalar *x = v.data, *y = entry(v, 0, order - 1);
    unbalance(job->how, job->which, n, order, v);
    real norm = norm_of(on, n, adjacent(x)),
         factor = 1 / (order == 2 ? modulus2(norm, norm_of(on, n, adjacent(y))) : norm);
    if (!IS_COMPLEX && order == 1) {
        scal(on, n, factor, adjacent(x));
        return;
    }
    real most = 0;
    for (index_t i = 0; i < n; i++) {
        real real_part = factor * re(x[i]), imaginary = factor * REAL_OR_COMPLEX(y[i], im(x[i]));
        real square = real_part * real_part + imaginary * imaginary;
        if (square > most)
            most = square, largest = i;
    }
    if (IS_COMPLEX) {
        scal(on, n, factor * conjugate(x[largest]) / sqrt(most) * factor, adjacent(x));
        x[largest] = re(x[largest]);
    } else {
        plane_rotation by = rotation_onto_first(x[largest], y[largest]);
        real c = factor * by.c, s = factor * re(by.s);
        kernels()->rotate(&(rotate_call){n, adjacent(x), adjacent(y), c, s, -s, c});
        y[largest] = 0;
    }
}

static void find_vectors(const executor *on, const eigenproblem *p, const balancing *how, scalar *work) {
    index_t n = p->n;
    matrix vectors[] = {[LEFT] = p->left, [RIGHT] = p->right};
    if (p->left.data && p->right.data)
        copy_matrix(on, n, n, p->left, p->right);
    for (int which = LEFT; which <= RIGHT; which++)
        if (vectors[which].data)
            find_eigenvectors(on, which, n, p->a, (indices){NULL, false}, true, vectors[which], work);
    if (p->value_conditions)
        measure_eigenvalues(on, n, p->a, p->left, p->right, p->value_conditions);
    for (int which = LEFT; which <= RIGHT; which++)
        if (vectors[which].data)
            parallel_for(width_for(n * n), n, finish_vector, &(vector_job){p, how, which});
}

index_t solve_eigenproblem(const executor *on, const eigenproblem *p) {
    index_t n = p->n;
    scalar *work = p->work.scalars + (IS_COMPLEX || p->how ? 0 : n);
    balancing own = {true, true, .factors = REAL_OR_COMPLEX(p->work.scalars, p->work.reals)};
    balancing *how = p->how ? p->how : &own;
    real scale = moderate(on, n, p->a, p->magnitude);
    balance(on, n, p->a, how);
    if (p->norm)
        *p->norm = matrix_norm(on, ONE_NORM, n, n, p->a) / scale;

    matrix z = p->left.data ? p->left : p->right;
    index_t info = decompose(on, &(schur_form){n, p->a, z, z.data ? n : 0}, how->active, z.data || p->vector_conditions,
                             p->w, work);
    rescale_converged(p->w, n, how->active, info, 1 / scale);
    if (info == 0 && z.data)
        find_vectors(on, p, how, work);
    if (info == 0 && p->vector_conditions) {
        measure_eigenvectors(on, n, p->a, p->vector_conditions, work);
        for (index_t i = 0; i < n; i++)
            p->vector_conditions[i] /= scale;
    }
    return info;
}

static bool selects(const schur_problem *p, index_t i) {
    return p->selects(p->context, p->w.values[i], IS_COMPLEX ? 0 : p->w.imaginary[i]);
}

/* Rounding may have moved an eigenvalue across the border of the selection, so LAPACK asks again for a real matrix.
 * Returns whether those that are selected now still come first. */
static bool count_again(const schur_problem *p, index_t *selected) {
    bool are_first = true;
    *selected = 0;
    for (index_t i = 0, order; i < p->form.n; i += order) {
        order = block_from(p->form.t, (range){0, p->form.n}, i);
        bool is_selected = selects(p, i);
        if ((order == 2 && selects(p, i + 1)) || is_selected)
            are_first &= *selected == i, *selected += order;
    }
    return are_first;
}

/* Returns info. */
static index_t sort_schur_form(const schur_problem *p, real scale, index_t *selected) {
    index_t n = p->form.n;
    range all = {0, n};
    for (index_t i = 0; i < n; i++)
        set_index(p->flags, i, selects(p, i));
    for (index_t i = 0, order; i < n; i += order) {
        order = block_from(p->form.t, all, i);
        *selected += is_flagged(p->flags, i, order) ? order : 0;
    }
    bool is_sorted = reorder_schur_form(&p->form, p->flags);
    read_eigenvalues(p->form.t, all, p->w);
    rescale_eigenvalues(p->w, all, 1 / scale);
    return !is_sorted ? n + 1 : IS_COMPLEX || count_again(p, selected) ? 0 : n + 2;
}

static bool is_quasi_triangular(index_t n, matrix a) {
    for (index_t j = 0; j + 1 < n; j++) {
        index_t end = j + (cuts_pair(a, (range){0, n}, j) ? 1 : MAX_BLOCK);
        for (index_t i = end; i < n; i++)
            if (*entry(a, i, j) != 0)
                return false;
    }
    return true;
}

/* For NaN or Inf. Returns info. LAPACK reports success for an infinite matrix that needs no iteration, and programs
 * then go on with its NaN. */
static COLD index_t give_up(const schur_problem *p) {
    const schur_form *form = &p->form;
    index_t n = form->n;
    bool succeeds = isinf(p->magnitude) && is_quasi_triangular(n, form->t);
    for (index_t j = 0; j < n; j++) {
        p->w.values[j] = make_scalar(NAN, NAN);
        if (!IS_COMPLEX)
            p->w.imaginary[j] = NAN;
        for (index_t i = 0; i < form->z_rows; i++)
            *entry(form->z, i, j) = p->w.values[j];
        for (index_t i = 0; succeeds && i < n; i++)
            *entry(form->t, i, j) = i <= j ? p->w.values[j] : 0;
    }
    return succeeds ? 0 : n;
}

index_t solve_schur_problem(const executor *on, const schur_problem *p, index_t *selected) {
    const schur_form *form = &p->form;
    index_t n = form->n;
    *selected = 0;
    if (!isfinite(p->magnitude))
        return give_up(p);
    balancing how = {.permutes = true, .factors = REAL_OR_COMPLEX(p->work.scalars, p->work.reals)};
    real scale = moderate(on, n, form->t, p->magnitude);
    balance(on, n, form->t, &how);
    index_t info = decompose(on, form, how.active, true, p->w, p->work.scalars + (IS_COMPLEX ? 0 : n));
    rescale_converged(p->w, n, how.active, info, 1 / scale);
    if (info == 0 && p->selects)
        info = sort_schur_form(p, scale, selected);
    unbalance(&how, RIGHT, n, form->z_rows, form->z);
    rescale_form(form->t, (range){0, n}, 1 / scale);
    return info;
}
