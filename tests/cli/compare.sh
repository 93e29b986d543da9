#!/usr/bin/env bash
# xblas compare. Nothing here depends on how fast a library is: the slow one sleeps.
# usage: compare.sh XBLAS PROBE
# shellcheck disable=SC2016 # the quoted variables are for the program to expand
mocks=$(realpath "$(dirname "$0")/../support/mocks")
# shellcheck source=tests/support/common.sh
source "$(dirname "$0")/../support/common.sh"
xblas=$1 probe=$2
export LD_LIBRARY_PATH=$scratch
printed() { check "no line like $1 in: $(cat output)" grep -q -E -- "$1" output; }
omitted() { check "a line like $1 in: $(cat output)" test -z "$(grep -E -- "$1" output)"; }
time='[0-9.]+ [num]?s'

cc -x c - -shared -fPIC -o libsleepyblas.so <<'END'
#include <unistd.h>
void dgemm_(void) {}
double ddot_(void) { return usleep(300000), -1; }
double cblas_ddot(void) { return ddot_(); }
END
cat >dots.c <<'END'
#include <stdio.h>
double cblas_ddot(int, double *, int, double *, int), ddot_(int *, double *, int *, double *, int *);
int main(void) {
    int one = 1;
    double x = 3;
    printf("dots %g %g\n", cblas_ddot(1, &x, 1, &x, 1), ddot_(&one, &x, &one, &x, &one));
}
END
cc "$mocks/loader.c" -o loader -ldl
cc dots.c -o lazy -L. -lsleepyblas -Wl,-z,lazy
cc dots.c -o bound -L. -lsleepyblas -fno-plt -Wl,-z,now
cc dots.c -o dots.so -L. -lsleepyblas -shared -fPIC
for program in ./lazy ./bound './loader ./dots.so'; do
    read -r -a words <<<"$program"
    expect 0 "^whole program +$time +$time +[0-9.]+\$" "$xblas" compare -- "${words[@]}"
    check "$program did not get its own library and then xblas" test "$(grep ^dots output | xargs)" = 'dots -1 -1 dots 9 9'
    printed "^ddot +2 +([6-9][0-9][0-9] ms|[0-9.]+ s) +$time +[0-9.]+ +gained $time\$"
    printed '^  share of the whole +[1-9][0-9]*% +[0-9]+%$'
    printed '^With xblas the program ran [0-9.]+ times as fast'
done
cat >enabling.c <<'END'
#include <dlfcn.h>
__attribute__((constructor)) static void enable_if_there(void) {
    int (*enable)(void) = dlsym(dlopen(0, RTLD_LAZY), "xblas_enable");
    if (enable)
        enable();
    dlerror();
}
END
cc dots.c enabling.c -o enabling.so -L. -lsleepyblas -ldl -shared -fPIC
expect 0 "^ddot +2 .* gained $time\$" "$xblas" compare ./loader ./enabling.so
expect 0 '^ddot +4 ' "$xblas" compare --runs 2 sh -c './lazy; ./bound'
check "the sides did not take turns" test "$(grep -o -E 'with(out)? xblas$' output | xargs)" = 'without xblas with xblas with xblas without xblas'
printed '^  slowest run '

# A library's inner calls, and those after an error handler has jumped out, count as the program made them.
cc -DLIBRARY -shared -fPIC "$mocks/wheel.c" -o libscipy_openblas.so && cc "$mocks/wheel.c" -o wheel -L. -lscipy_openblas
expect 0 "^dggev +101 .*stayed with the program's library" "$xblas" compare ./wheel
omitted '^(dgemm|dhgeqz)' && printed '^No call reached xblas'

# A program keeps its convention on both sides.
for wide in 0 1; do
    cc -shared -fPIC -DWIDE=$wide -DBY_ARGUMENT=1 -DMKL=1 "$mocks/blas.c" -o libmkl_rt.so
    cc -DWIDE=$wide -DBY_ARGUMENT=1 "$mocks/client.c" -L. -lmkl_rt -o client
    if ((wide)); then
        expect 0 '^dgesv +2 ' "$xblas" compare ./client
        check "64-bit calls left their library" test "$(grep -c '^right from its own' output)" -eq 2
    else # the mock's dot products are all zero
        expect 0 '^zdotc +1 ' "$xblas" compare sh -c './client; true'
        printed '^right from xblas'
    fi
done

expect 0 '^Both sides ran on xblas' "$xblas" compare "$probe"
expect 0 'no call reached xblas, although it was loaded' "$xblas" compare true
echo 'int main(void) { return 0; }' | cc -static -x c - -o static
expect 0 'no call reached xblas.*statically' "$xblas" compare ./static
expect 0 '^libm\.so\.6:[^:]*libxblas_watch\.so$' env LD_PRELOAD=libm.so.6 "$xblas" compare printenv LD_PRELOAD
expect 0 '^reference$' "$xblas" compare --backend Reference printenv XBLAS_BACKEND
expect 0 '^<a b><><--help>$' "$xblas" compare sh -c 'printf "<%s>" "$@"; echo' sh 'a b' '' --help

seq 100000 >numbers
twice_summed() { check "$1 was not given to both runs: $(cat output)" test "$(grep -c -F "$(cksum <numbers)" output)" -eq 2; }
expect 0 . "$xblas" compare cksum <numbers && twice_summed 'a file'
expect 0 . "$xblas" compare cksum < <(seq 100000) && twice_summed 'a pipe'
expect 0 . "$xblas" compare head -n 1 < <(yes again)
check "an endless pipe was not given to both runs" test "$(grep -c '^again$' output)" -eq 2

expect 1 'sh failed with status 3 without xblas' "$xblas" compare sh -c 'exit 3'
expect 1 'sh failed with status 4 with xblas' "$xblas" compare sh -c 'case $LD_PRELOAD in *libxblas.so*) exit 4; esac'
expect 1 'ended by a signal \(Terminated\) with xblas' "$xblas" compare sh -c 'if [ -e ran ]; then kill $$; fi; touch ran'
expect 1 'cannot run nowhere' "$xblas" compare nowhere
expect 2 'whole number' "$xblas" compare --runs 0 true
expect 2 usage "$xblas" compare
finish
