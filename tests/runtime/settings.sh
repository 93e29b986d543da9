#!/usr/bin/env bash
# The environment variables, the profile and the library's messages, as a user meets them.
# usage: settings.sh PROBE NETLIB_LAPACK
# shellcheck source=tests/support/common.sh
source "$(dirname "$0")/../support/common.sh"
probe=$1

# shows PATTERN WARNINGS VARIABLE=VALUE...
shows() {
    expect 0 "$1" env "${@:3}" "$probe"
    check "${*:3}: $2 warnings expected in: $(cat output)" test "$(grep -c '^xblas: ' output)" -eq "$2"
}

shows '^backend=cpu ' 0 XBLAS_BACKEND=
shows '^backend=reference ' 0 XBLAS_BACKEND=Reference
shows '^backend=openblas ' 0 XBLAS_BACKEND=OPENBLAS
shows 'use one of auto, reference, cpu, openblas, cuda, cublas, clblast' 1 XBLAS_BACKEND=gpu
shows 'cublas back end cannot start: .+' 1 XBLAS_BACKEND=cublas XBLAS_DEVICE=99
shows '^backend=cpu ' 1 XBLAS_BACKEND=clblast XBLAS_DEVICE=99
expect 0 'clblast back end cannot start: .*ulimit -v' env XBLAS_BACKEND=clblast prlimit --as=$((400 << 20)) "$probe"
shows 'isa=generic' 0 XBLAS_ISA=GENERIC
shows 'use one of generic, neon, avx2, avx512' 1 XBLAS_ISA=sse
shows 'threads=3 ' 0 XBLAS_NUM_THREADS=3 OPENBLAS_NUM_THREADS=4 OMP_NUM_THREADS=5
shows 'threads=4 ' 0 OPENBLAS_NUM_THREADS=4 OMP_NUM_THREADS=5
shows 'threads=5 ' 0 OMP_NUM_THREADS=5,2
for bad in 0 -2 many 2x; do
    shows 'threads=4 ' 1 XBLAS_NUM_THREADS=$bad OPENBLAS_NUM_THREADS=4
done
expect 0 'threads=1 ' taskset -c "$(taskset -cp $$ | grep -o -E '[0-9]+$')" "$probe"
for size in 512M 8g 1.5GiB 1000000; do
    shows '^backend' 0 XBLAS_DEVICE_MEMORY=$size
done
shows 'such as 512M or 8G' 1 XBLAS_DEVICE_MEMORY=plenty
shows 'whole number' 1 XBLAS_DEVICE=first
shows '^backend' 0 XBLAS_FP64_EMULATION=On
shows 'use one of auto, on, off' 1 XBLAS_FP64_EMULATION=maybe
shows 'ignoring XBLAS_HOST_LIBRARY' 1 XBLAS_HOST_LIBRARY=/no/such/library.so XBLAS_BACKEND=openblas
expect 0 "^$(realpath "$2")" env XBLAS_HOST_LIBRARY="$2" "$probe" host

shows '^dgemm +cpu +2 +[0-9]+\.[0-9]{6} +1-3 ' 0 XBLAS_PROFILE=1
shows '^backend' 0 XBLAS_PROFILE=0
check "XBLAS_PROFILE=0 wrote a file" test ! -e 0
shows '^backend' 0 XBLAS_PROFILE=calls-%p.csv
expect 0 '^routine,backend,calls,seconds,' cat calls-[0-9]*.csv
expect 0 '^dgemm,cpu,2,[0-9]+\.[0-9]+,1,' cat calls-[0-9]*.csv
expect 0 '^ilaver +openblas +1 +[0-9]+\.[0-9]{6} +forwarded' env XBLAS_PROFILE=1 "$probe" host
shows 'cannot write the profile' 1 XBLAS_PROFILE=/no/such/folder/calls.csv

expect 0 'on entry to DGEMM parameter number 13 ' "$probe" illegal
check "a row-major error is not numbered as written" grep -q 'on entry to cblas_dgemm parameter number 9 ' output

# A name of LAPACK 3.12, which older hosts lack.
"$probe" missing >output 2>&1
check "a missing name: $(cat output)" grep -q -E 'dlarft_lvl2_ needs a host LAPACK.*XBLAS_HOST_LIBRARY|the host has it' output
finish
