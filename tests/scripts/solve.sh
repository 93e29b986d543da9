#!/usr/bin/env bash
# xblas solve, on every form of Matrix Market file and on bad ones.
# usage: solve.sh XBLAS
# shellcheck source=tests/scripts/common.sh
source "$(dirname "$0")/common.sh"
xblas=$1

# matrix FILE FORM LINE...
matrix() { printf '%s\n' "%%MatrixMarket matrix $2" "${@:3}" >"$1"; }

# solves FORM LINE...
solves() {
    matrix a.mtx "$@"
    expect 0 '^solution error +(0\.0e\+00|[0-9.]+e-1[5-9])$' "$xblas" solve a.mtx
}

# refuses PATTERN FORM LINE...
refuses() {
    matrix a.mtx "${@:2}"
    expect 1 "$1" "$xblas" solve a.mtx
}

solves 'coordinate real general' '% a comment' '' '2 2 3' '1 1 2' '2 1 -1.5D0' '2 2 4e0'
check "the back end and time are missing" grep -q -P -z 'back end +cpu\ntime +[0-9.]+ s\nbackward error' output
solves 'array integer general' '2 2' 1 2 3 5
solves 'coordinate pattern general' '2 2 2' '1 2' '2 1'
solves 'Array Real Skew-Symmetric' '2 2' 3
sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' a.mtx
expect 0 'solution error' "$xblas" solve a.mtx

# Each of these is singular exactly when it is read rightly, and regular if a mirrored entry or a sum is misread.
refuses 'a.mtx is singular' 'coordinate real symmetric' '2 2 3' '1 1 1' '2 1 2' '2 2 4'
refuses singular 'coordinate real symmetric' '2 2 3' '1 1 1' '1 2 2' '2 2 4'
refuses singular 'array real symmetric' '3 3' 4 2 2 2 0 2
refuses singular 'array real skew-symmetric' '3 3' 1 2 4
refuses singular 'array complex hermitian' '2 2' '1 0' '0 1' '1 0'
refuses singular 'coordinate complex symmetric' '2 2 3' '1 1 1 0' '2 1 0 1' '2 2 -1 0'
refuses singular 'coordinate real general' '1 1 2' '1 1 3' '1 1 -3'

refuses 'a.mtx:3: the file ends after 1 of its 2 entries' 'coordinate real general' '2 2 2' '1 1 1'
refuses 'a.mtx:4: there are more than' 'coordinate real general' '1 1 1' '1 1 1' '1 1 1'
refuses 'a.mtx:3: the row 3 is not between 1 and 2' 'coordinate real general' '2 2 1' '3 1 1'
refuses 'not finite' 'array real general' '1 1' nan
refuses 'decimal point' 'array real general' '1 1' 1,5
refuses 'unexpected "7"' 'array real general' '1 1' '1 7'
refuses 'in the other' 'coordinate real symmetric' '2 2 2' '2 1 1' '1 2 1'
refuses 'contradicts the symmetry' 'array complex hermitian' '1 1' '1 1'
refuses 'needs array or coordinate' 'sparse real general'
refuses 'not enough memory' 'coordinate real general' '2000000000 2000000000 0'
refuses 'needs a square matrix' 'array real general' '2 1' 1 2
refuses overflows 'array real general' '2 2' 1e308 1e308 1e308 -1e308
echo 1 2 3 >a.mtx
expect 1 'not a Matrix Market file' "$xblas" solve a.mtx
expect 1 'cannot read nowhere.mtx' "$xblas" solve nowhere.mtx
expect 1 'Is a directory' "$xblas" solve .

matrix a.mtx 'array real general' '2 2' 4 1 2 3
matrix b.mtx 'array complex general' '2 2' '1 1' '2 0' '0 3' '1 1'
expect 0 '^backward error +(0\.0e\+00|[0-9.]+e-1[6-9])$' "$xblas" solve a.mtx b.mtx
matrix b.mtx 'array real general' '1 1' 1
expect 1 'b.mtx has 1 rows, and a.mtx has 2' "$xblas" solve a.mtx b.mtx

expect 2 usage "$xblas"
expect 2 usage "$xblas" solve
expect 0 usage "$xblas" solve --help
expect 0 '^xblas [0-9]+\.' "$xblas" --version
finish
