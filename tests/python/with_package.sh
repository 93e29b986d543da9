#!/usr/bin/env bash
# Runs a Python in a scratch folder, with the installed package and these tests on its path.
# usage: with_package.sh SITE PYTHON ARGUMENT...
here=$(realpath "$(dirname "$0")")
# shellcheck source=tests/support/common.sh
source "$here/../support/common.sh"
command -v "$2" >/dev/null || { echo "skipped: there is no $2" && exit 77; }
PYTHONPATH=$1:$here PYTHONDONTWRITEBYTECODE=1 IPYTHONDIR=$scratch/ipython JUPYTER_DATA_DIR=$scratch/jupyter "${@:2}"
