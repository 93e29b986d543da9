#!/usr/bin/env bash
# A package's own tests: none may fail or be skipped under `xblas run` that passes without it.
# usage: suite.sh XBLAS PYTHON PACKAGE
# shellcheck source=tests/clients/common.sh
source "$(dirname "$0")/common.sh"
python=$2 package=$3
command -v "$python" >/dev/null || { echo "skipped: there is no $python" && exit 77; }

# The plug-in writes down each test that does not pass, and can keep to the tests in such a list.
export PYTHONPATH=$here PYTHONDONTWRITEBYTECODE=1
pytest=("$python" -m pytest -q -p no:cacheprovider -p outcomes --pyargs "$package")
OUTCOMES=ours "$xblas" run --profile=calls.csv "${pytest[@]}" >log 2>&1
tail -n 1 log
check "too few tests passed: $(tail -n 30 log)" grep -q -E '[0-9]{3,} passed' log
touch ours theirs
OUTCOMES=theirs ONLY=ours "${pytest[@]}" | tail -n 1
check "these pass without xblas: $(grep -v -x -F -f theirs ours | head -n 20)" test -z "$(grep -v -x -F -f theirs ours)"
for routine in dgesv zgesdd dgeqrf; do
    check "no $routine reached xblas" grep -q "^$routine,cpu," calls.csv
done
finish
