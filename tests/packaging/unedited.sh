#!/usr/bin/env bash
# A CMake and a Meson project that know nothing of xblas get it by the options in docs/installing.md.
# usage: unedited.sh CMAKE BUILD_FOLDER
project=$(realpath "$(dirname "$0")/unedited")
# shellcheck source=tests/support/common.sh
source "$(dirname "$0")/../support/common.sh"
cmake=$1 build=$2

expect 0 Installing "$cmake" --install "$build" --prefix "$scratch/first"
mv first prefix
compat=$scratch/prefix/lib/xblas/compat

run_on_xblas() {
    for program; do
        expect 0 '^dgesv +cpu' env XBLAS_PROFILE=1 "$program"
        check "$program: BLAS did not reach xblas" grep -q -E '^ddot +cpu' output
    done
}

for vendor in All Generic OpenBLAS; do
    expect 0 'Found LAPACK: .*compat' "$cmake" -S "$project" -B $vendor -DCMAKE_PREFIX_PATH="$compat" -DBLA_VENDOR=$vendor
    expect 0 'Built target' "$cmake" --build $vendor
    run_on_xblas $vendor/by_{find_package,pkg_config}
done

expect 0 'lapack found: YES' meson setup listed "$project" --pkg-config-path="$compat/lib/pkgconfig" --prefix "$scratch/installed"
expect 0 Installing meson install -C listed
run_on_xblas listed/by_{lapack,openblas} installed/bin/by_lapack
LDFLAGS="-L$compat -Wl,-rpath,$compat" expect 0 'lapack found: YES' meson setup searched "$project"
expect 0 Linking meson compile -C searched by_find_library
run_on_xblas searched/by_find_library
finish
