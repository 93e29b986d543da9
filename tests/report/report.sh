#!/usr/bin/env bash
# xblas report and xblas tune. No check here depends on how fast anything is.
# usage: report.sh XBLAS LYING_LIBRARY
# shellcheck source=tests/support/common.sh
source "$(dirname "$0")/../support/common.sh"
xblas=$1 liar=$2

# rows AWK_CONDITION: how many rows of the CSV meet it. Columns go by name, as in c["status"].
rows() { awk -F, 'NR == 1 { split($0, names) } NR > 1 { for (i in names) c[names[i]] = $i; n += '"$1"' } END { print n + 0 }' report.csv; }
has() { check "no row with $1" test "$(rows "$1")" -gt 0; }
lacks() { check "a row with $1" test "$(rows "$1")" -eq 0; }

expect 0 'times as fast as netlib' "$xblas" report --quick --budget 9 --routines all --sizes 9,20x7 \
    --precisions s d ds c z zc --backends cpu
check "not every case of cpu is right" test "$(rows 'c["backend"] == "cpu" && c["status"] == "ok" && !c["condition"]')" -eq $((2 * (4 * 25 + 2)))
lacks 'c["backend"] == "cpu" && !c["condition"] && !(c["relative_error"] != "" && c["relative_error"] < 1e-4 && c["speedup_over_netlib"] > 0)'
has 'c["routine"] == "sgemm" && c["correct_digits"] > 6 && c["correct_digits"] < 7.5 && c["oracle"] == "netlib"'
has 'c["routine"] == "zgesvd" && c["reconstruction_error"] > 0 && c["reconstruction_error"] < 1e-14 && c["orthogonality_error"] > 0'
has 'c["routine"] == "dgesv" && c["condition"] == 1e10 && c["relative_error"] > 1e-9 && c["relative_error"] < 1e-4 && c["backward_error"] < 1e-15'
check "the page uses the network" test -z "$(grep -E 'https?:|<script|<link|src=' report.html)"
check "the page lacks its plots" grep -q "<svg id='speed-dgemm'" report.html
expect 0 'xblas \(cpu\) is [0-9.]+ times as fast as OpenBLAS alone in double precision, as a geometric mean of 50 cases\. Half of them lie between .* varies by [0-9]+%\. The mean is [0-9.]+ in single, ' cat report.html
expect 0 "<svg id='speed-up-dgemm'.*>xblas \(cpu\)<" cat report.html
expect 0 "<svg id='condition-error'.*>xblas double<" cat report.html
sed '/<h2>/q' report.html >top
check "the top lacks the processor" grep -q -F "$("$xblas" info | sed -n '/^CPU/{n;s/^ *//p}' | cut -d ' ' -f 1)" top
expect 0 '^netlib: LAPACK 3\.[0-9]+\.[0-9]+<' cat top
expect 0 '^OpenBLAS alone: OpenBLAS 0\.[0-9]+\.[0-9]+ ' cat top

name='=1+2<b>&.csv'
printf '4,1\n2,3.5\n' >"$name"
expect 0 'was wrong or crashed in 3 ' "$xblas" report --quick --budget 0.1 --routines dgemm,dscal,daxpy,dgemv --sizes 8 \
    --backends cpu,cuda --peer "$liar" --peer missing.so --matrix "$name"
liar_has() { has 'c["backend"] ~ /liar/ && c["routine"] == "'"$1"'" && c["status"] == "'"$2"'"'; }
liar_has dgemm wrong && liar_has dscal crashed && liar_has daxpy absent && liar_has dgemv skipped
has 'c["backend"] == "cuda" && c["status"] == "absent"'
has 'c["backend"] == "missing.so" && c["status"] == "absent"'
lacks 'c["status"] != "ok" && c["seconds"] != ""'
has 'c["matrix"] == "\047=1+2<b>&.csv" && c["size"] == 2 && c["status"] == "ok"'
check "a name became markup" test -z "$(grep -F '<b>' report.html)"
check "the name is missing from the page" grep -q -F '=1+2&#60;b&#62;&#38;.csv' report.html

expect 0 Wrote "$xblas" report --quick --routines gesv --precisions mixed --sizes 8 --backends openblas -o new/folder
expect 0 '^dsgesv,mixed,8,,openblas,declined,,,' cat new/folder/report.csv
expect 0 Wrote "$xblas" report --quick --routines daxpy --sizes 8,8x4 --backends cpu -o new/folder
expect 0 '^1$' grep -c '^daxpy,double,8,,cpu,' new/folder/report.csv
expect 1 'cannot write the report' "$xblas" report -o report.csv/below
expect 1 nowhere.mtx "$xblas" report --matrix nowhere.mtx
expect 2 'use one of scal' "$xblas" report --routines gemmm
expect 2 'whole number' "$xblas" report --sizes 0

# The liar's gemv keeps this run waiting, with the scal behind it. Its one core is busy meanwhile.
rm report.*
on_one_core=(taskset -c "$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)")
"${on_one_core[@]}" timeout 4 sh -c 'while :; do :; done' &
expect 1 'results are partial' "${on_one_core[@]}" timeout --preserve-status -s INT 4 "$xblas" report \
    --routines dscal,dgemv --sizes 8 --backends cpu --peer "$liar"
wait
check "the summary does not say that the machine was busy" grep -q 'machine was busy' output
check "the page does not say that the machine was busy" grep -q "class='fault'>The machine was busy" report.html
has 'c["routine"] == "dscal" && c["status"] == "ok"'
check "the page does not say that it is partial" grep -q interrupted report.html

expect 1 'as it was' timeout --preserve-status -s INT 0.5 "$xblas" tune
check "an interrupted tune left a file" test -z "$(find . -name 'tuning-*')"
expect 0 '^Saved in ' "$xblas" tune
expect 0 '^dsyevd cpu 128 [0-9]+$' cat "$XDG_CACHE_HOME"/xblas/tuning-*.txt
expect 0 'in use, measured' "$xblas" info
finish
