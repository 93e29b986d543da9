#!/usr/bin/env bash
# xblas run and xblas info.
# usage: run.sh XBLAS PROBE FAKE_DRIVER_FOLDER
# shellcheck source=tests/support/common.sh
# shellcheck disable=SC2016 # the quoted variables are for the program to expand
source "$(dirname "$0")/../support/common.sh"
xblas=$1 probe=$2 driver=$3

for profile in --threads=3 --profile=calls.csv; do
    run=("$xblas" run "$profile")
    expect 0 '^<a b><><--help><-->$' "${run[@]}" sh -c 'printf "<%s>" "$@"; echo' sh 'a b' '' --help --
    expect 0 '^input$' "${run[@]}" -- cat <<<input
    expect 2 '^out$' "${run[@]}" sh -c 'echo out >&2; exit 2'
    check "the program's status 2 brought our usage" test -z "$(grep usage output)"
    expect 0 '^libm\.so\.6:.*libxblas' env LD_PRELOAD=libm.so.6 "${run[@]}" printenv LD_PRELOAD
    expect 127 'cannot run nowhere' "${run[@]}" nowhere
    { "${run[@]}" sh -c 'kill -USR1 $$'; } 2>/dev/null
    check "a fatal signal did not come back" test $? -eq $((128 + $(kill -l USR1)))
    rm -f ready
    "${run[@]}" sh -c 'trap "exit 7" TERM; touch ready; while :; do sleep 0.05; done' 2>/dev/null &
    until [[ -e ready ]]; do sleep 0.02; done
    kill -TERM $!
    wait $!
    check "a signal did not reach the program" test $? -eq 7
done

expect 0 '^backend=reference threads=3 ' "$xblas" run --backend Reference --threads 3 "$probe"
expect 0 ' threads=3 ' env XBLAS_NUM_THREADS=5 "$xblas" run --threads 3 "$probe"
expect 0 ' threads=1 ' "$xblas" run --threads 3 env OPENBLAS_NUM_THREADS=1 "$probe" # as joblib starts a worker
expect 0 ' threads=3 ' "$xblas" run --threads 3 env OPENBLAS_NUM_THREADS=8 "$probe"
expect 0 ' threads=3 ' env OPENBLAS_NUM_THREADS=1 "$xblas" run --threads 3 "$probe"
expect 0 '^dgemm +cpu +4 ' "$xblas" run --profile sh -c '"$0"; "$0"' "$probe"
expect 0 backend "$xblas" run --profile=each-%p.csv sh -c '"$0"; "$0"; true' "$probe"
check "there is not a file for each process" test "$(grep -l '^dgemm,cpu,2,' each-*.csv | wc -l)" -eq 2
expect 0 'no call reached xblas, although it was loaded' "$xblas" run --profile true
echo 'int main(void) { return 0; }' | cc -static -x c - -o static
expect 0 'no call reached xblas.*statically' "$xblas" run --profile ./static
expect 2 'use one of auto' "$xblas" run --backend gpu true
expect 2 'whole number' "$xblas" run --threads 1.5 true
expect 2 usage "$xblas" run

cores=$("$probe" | grep -o -E 'threads=[0-9]+' | cut -d= -f2)
share=$((cores / 2 > 1 ? cores / 2 : 1))
for job in 'OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_LOCAL_RANK=1 OMPI_COMM_WORLD_LOCAL_SIZE=2' \
    'PMI_RANK=5 MPI_LOCALRANKID=1 MPI_LOCALNRANKS=2' \
    'SLURM_PROCID=5 SLURM_LOCALID=1 SLURM_NODEID=4 SLURM_STEP_TASKS_PER_NODE=1(x3),2(x2),1'; do
    read -r -a variables <<<"$job"
    rm -f rank.5.csv
    expect 0 "threads=$share " env "${variables[@]}" "$xblas" run --profile=rank.csv "$probe"
    expect 0 '^dgemm,cpu,2,' cat rank.5.csv
done
expect 0 "threads=$cores " env SLURM_PROCID=0 SLURM_LOCALID=0 SLURM_TASKS_PER_NODE=2 "$probe"

expect 0 '^  cpu +ready$' "$xblas" info
for pattern in 'kernels: [a-z]+' 'LAPACK 3\.' 'cuda +not ready: .+' 'remedy: .+' '^Tuning file' '^Crossovers'; do
    check "info lacks $pattern" grep -q -E "$pattern" output
done
LD_LIBRARY_PATH=$driver expect 0 '1: Card 11, compute capability 8\.6, 44 multiprocessors, 11264 MiB, .*CUDA 12\.4' \
    "$probe" describe gpus
for command in info run compare solve svd report tune; do
    expect 0 "^usage: xblas $command" "$xblas" $command --help
    expect 2 'no option --nonsense' "$xblas" $command --nonsense
done
expect 2 'no command' "$xblas" nonsense
finish
