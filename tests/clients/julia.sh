#!/usr/bin/env bash
# Julia, under `xblas run`, through lbt_forward, and under `xblas compare`.
# usage: julia.sh XBLAS LIBRARY JULIA
# shellcheck source=tests/clients/common.sh
source "$(dirname "$0")/common.sh"
library=$2 julia=("$3" --startup-file=no --optimize=0)
command -v "$3" >/dev/null || { echo "skipped: there is no $3" && exit 77; }
export JULIA_DEPOT_PATH=$scratch/depot:

has_rows() {
    for row in {dgemm,dgetrf,dgesdd,dsyevr,zdotc},'(cpu|cublas)' 'dgges3?,openblas'; do
        check "$1: no $row in: $(cut -d, -f1,2 calls.csv | xargs)" grep -q -E "^$row," calls.csv
    done
    rm -f calls.csv
}

XBLAS_NUM_THREADS=3 expect 0 '^ok on 3 threads$' "$xblas" run --profile=calls.csv "${julia[@]}" "$here/julia.jl"
has_rows 'xblas run'
XBLAS_NUM_THREADS=3 XBLAS_PROFILE=calls.csv expect 0 '^ok on 3 threads$' "${julia[@]}" "$here/julia.jl" "$library"
has_rows lbt_forward
expect 0 '^ok on ' "${julia[@]}" "$here/julia.jl" "$library" clear

expect 0 '^dgetrf +1 +[0-9.]+ [mu]?s +[0-9.]+ [mu]?s ' "$xblas" compare "${julia[@]}" "$examples/linear_algebra.jl"
check "the example is wrong: $(cat output)" test "$(grep -c -E "$small_error" output)" -eq 2
check "the calls stayed with OpenBLAS, or the trampoline's own were counted" test -z "$(grep -E 'stayed|^zdotc' output)"
finish
