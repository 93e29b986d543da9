#!/usr/bin/env bash
# ScaLAPACK's LU tester, HPL and the distributed example, on four ranks of this machine.
# usage: mpi.sh XBLAS SCALAPACK_TESTS_FOLDER
# shellcheck source=tests/clients/common.sh
source "$(dirname "$0")/common.sh"
testers=$2
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

# on_ranks PATTERN COMMAND...
on_ranks() {
    rm -f calls.*.csv
    expect 0 "$1" mpirun.openmpi --oversubscribe --mca btl self,vader -n 4 "$xblas" run --profile=calls.csv "${@:2}"
    for rank in 0 1 2 3; do
        check "$2: rank $rank made no dgemm on xblas" grep -q '^dgemm,cpu,' calls.$rank.csv
    done
}

cp "$testers/LU.dat" .
on_ranks '^ +[1-9][0-9]+ tests completed and passed' "$testers/xdlu"
check "xdlu has failures: $(tail output)" grep -q -E '^ +0 tests completed and failed' output

cp /usr/share/doc/hpcc/examples/_hpccinf.txt hpccinf.txt
on_ranks '^done$' sh -c 'hpcc && echo done'
expect 0 '^\|\|Ax-b\|\|.* PASSED$' cat hpccoutf.txt
check "hpcc has failures" grep -q '^Success=1$' hpccoutf.txt

check "building the example" cc -O2 "$examples/distributed_system.c" -o distributed -lscalapack-openmpi -lm
on_ranks "1000 unknowns on 2 by 2 ranks: solution $small_error" ./distributed 1000
finish
