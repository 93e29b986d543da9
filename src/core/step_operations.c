/* The descriptors of the steps that are no routines of their own. lapack_calls.h says what each does. */
#include "core/arrays.h"
#include "core/lapack_calls.h"
#include "core/operations.h"

static outcome do_nothing(const executor *on, const void *record) { return (void)on, (void)record, DONE; }

static outcome multiply_unpacked(const executor *on, const void *record) {
    const product_call *call = record;
    run_step(on, call->c.stored == WHOLE ? OP(gemm) : OP(syrk), call);
    return DONE;
}

/* An entry point scans the caller's matrix, which may be resident. */
static void list_scanned(array_list *list, void *record) {
    magnitude_call *call = record;
    add_matrix(list, &call->a, call->m, call->n, INPUT);
}

OPERATION(getf2, panel_call, .algorithm = NULL);
OPERATION(potf2, panel_call, .algorithm = NULL);
OPERATION(move_rows, row_moves_call, .algorithm = NULL);
OPERATION(lasyf, indefinite_panel_call, .algorithm = NULL);
OPERATION(geqr2, qr_panel_call, .algorithm = NULL);
OPERATION(lahr2, hessenberg_panel_call, .algorithm = NULL);
OPERATION(substitute, substitution_call, .algorithm = NULL);
OPERATION(laswp, interchange_call, .algorithm = NULL);
OPERATION(lacpy, matcopy_call, .algorithm = NULL);
OPERATION(find_zero, diagonal_call, .algorithm = NULL);
OPERATION(collect, system_call, .algorithm = NULL);
OPERATION(pack, packed_operand, .algorithm = do_nothing);
OPERATION(gemm_packed, packed_product_call, .algorithm = multiply_unpacked);
OPERATION(magnitude, magnitude_call, .list_arrays = list_scanned);
