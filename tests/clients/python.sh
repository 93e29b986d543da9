#!/usr/bin/env bash
# NumPy, SciPy and scikit-learn of one Python installation.
# usage: python.sh XBLAS PYTHON
# shellcheck source=tests/clients/common.sh
source "$(dirname "$0")/common.sh"
python=$2
command -v "$python" >/dev/null || { echo "skipped: there is no $python" && exit 77; }

reaches 'dgemm dgesv dsyevd dgesdd' "$small_error" "$python" "$examples/linear_algebra.py" 200
expect 0 '^200 from reference$' "$xblas" run "$python" "$examples/settings.py"
expect 0 '^NumPy agrees: True$' "$xblas" run "$python" "$examples/resident.py"
expect 0 '^dgesdd +[0-9]+ +[0-9.]+ [mu]?s +[0-9.]+ [mu]?s +[0-9.]+( +(gained|lost) .*s)?$' \
    "$xblas" compare "$python" "$examples/linear_algebra.py" 200

behaviour=("$python" "$here/behaviour.py")
reaches 'dgetrf dgecon dgetri dsyevr zheevr zdotc dgeev dgees dtrsyl' '^ok$' "${behaviour[@]}" scipy
reaches 'dgesdd|dsyevd' '^ok$' "${behaviour[@]}" sklearn
reaches dgemm '^ok$' "${behaviour[@]}" errors
reaches dgemm '^ok$' "${behaviour[@]}" own_library
check "dggev is not timed in: $(cat calls.csv)" grep -q -E '^dggev,openblas,[0-9]+,[0-9.]*[1-9]' calls.csv
expect 0 '^\[1\] 2$' "$xblas" run --threads 2 "$python" -c '
import ctypes, joblib
threads = lambda: ctypes.CDLL("libxblas.so.1").xblas_get_num_threads()
print(joblib.Parallel(max(2, joblib.cpu_count()))([joblib.delayed(threads)()]), threads())'
XBLAS_NUM_THREADS=3 reaches dgemm '^ok$' "${behaviour[@]}" limits
for method in fork spawn; do
    reaches dgesv '^ok$' "${behaviour[@]}" processes $method
    check "$method: the children's calls are not all counted" grep -q '^dgesv,cpu,9,' calls.csv
done
finish
