#!/usr/bin/env bash
# Installs, moves the prefix, and uses it as a user would.
# usage: install.sh CMAKE BUILD_FOLDER EXAMPLE
# shellcheck source=tests/support/common.sh
source "$(dirname "$0")/../support/common.sh"
cmake=$1 build=$2 example=$3

expect 0 Installing "$cmake" --install "$build" --prefix "$scratch/first"
mv first prefix
lib=$scratch/prefix/lib
for file in lib/libxblas.so{,.1} lib/xblas/compat/lib{blas,cblas,lapack,lapacke}.so.3 include/xblas/{xblas,cblas}.h; do
    check "$file is not installed" test -e "prefix/$file"
done
expect 0 '^xblas ' prefix/bin/xblas --version

for headers in /usr/include prefix/include/xblas; do
    check "relinking with the headers in $headers" cc -I "$headers" "$example" -o relinked -L "$lib" -Wl,-rpath,"$lib" -lxblas -lm
    expect 0 '^dgesv +cpu' env XBLAS_PROFILE=1 ./relinked 200
done
check "the headers are not C++" c++ -fsyntax-only -x c++ prefix/include/xblas/{xblas,cblas}.h

check "linking with the system's libraries" cc "$example" -o unchanged -llapacke -lblas -lm
expect 0 '^dgesv +cpu' env XBLAS_PROFILE=1 LD_LIBRARY_PATH="$lib/xblas/compat" ./unchanged 200
expect 0 '^dgesv +cpu' env XBLAS_PROFILE=1 LD_PRELOAD="$lib/libxblas.so" ./unchanged 200
expect 0 '^dgesv +openblas' env XBLAS_PROFILE=1 XBLAS_BACKEND=openblas LD_LIBRARY_PATH="$lib/xblas/compat" ./unchanged 200

# The stand-ins can be linked by path, and opened by name.
for name in blas lapack; do
    check "linking lib$name.so.3 by path" cc "$example" -o by_path "$lib/xblas/compat/lib$name.so.3" -Wl,-rpath,"$lib/xblas/compat" -lm
    expect 0 '^dgesv +cpu' env XBLAS_PROFILE=1 ./by_path 200
done
cc -x c - -o opener -ldl <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(int count, char **names) {
    double (*dot)(int, double *, int, double *, int) = dlsym(dlopen(names[count - 1], RTLD_NOW), "cblas_ddot");
    printf("dot %g\n", dot(1, &(double){3}, 1, &(double){4}, 1));
}
END
for name in blas cblas lapack lapacke; do
    expect 0 '^ddot +cpu' env XBLAS_PROFILE=1 LD_LIBRARY_PATH="$lib/xblas/compat" ./opener lib$name.so.3
    check "lib$name.so.3 gave: $(cat output)" grep -q '^dot 12$' output
done
expect 0 '^dgesv +[0-9]+ ' prefix/bin/xblas compare ./unchanged 200

# An installed plug-in is found, and gets as far as looking for the device. Without one, the call still completes.
for plugin in cuda cublas clblast; do
    if [[ -e $build/xblas/libxblas_$plugin.so ]]; then
        expect 0 'cannot start' env XBLAS_BACKEND=$plugin XBLAS_DEVICE=99 ./relinked 200
        check "the $plugin plug-in did not load: $(cat output)" grep -q -i -E 'driver|CUDA error' output
    fi
done
rm -f "$lib"/xblas/libxblas_*.so
for plugin in cuda cublas clblast; do
    expect 0 'plug-in is not installed' env XBLAS_BACKEND=$plugin ./relinked 200
done
finish
