#!/usr/bin/env bash
# Packs a build as a wheel, installs it in fresh environments from the file and from git, and leaves a copy in SITE.
# usage: wheel.sh TOOLS_FOLDER BUILD_FOLDER VERSION SITE
project=$(realpath "$(dirname "$0")/../..")
# shellcheck source=tests/support/common.sh
source "$project/tests/support/common.sh"
tools=$1 build=$2 version=$3 site=$4
rm -rf "$site"
[[ -e $tools/auditwheel ]] || { echo "skipped: there is no $tools/auditwheel" && exit 77; }
PATH=$PATH:$tools
from_build=(--config-settings "cmake.define.XBLAS_WHEEL_FROM=$build")

expect 0 'Successfully built' "$tools/pip" wheel --wheel-dir packed "${from_build[@]}" "$project"
expect 0 'Fixed-up wheel' auditwheel repair --wheel-dir dist packed/*.whl
wheel=$(echo dist/*.whl)
check "$wheel is not for every Python 3" test -e dist/xblas-"$version"-py3-none-manylinux*.whl
check "the wheel is over 30 MB" test "$(stat -c %s "$wheel")" -lt 30000000
expect 0 'Successfully installed' "$tools/pip" install --no-index --target "$site" "$wheel"
check "auditwheel has added libraries" test ! -e "$site/xblas.libs"
check "the package is not marked as typed" test -e "$site/xblas/py.typed"
for plugin in cuda cublas_unlinked; do
    [[ ! -e $build/xblas/libxblas_$plugin.so ]] ||
        check "the wheel lacks the $plugin plug-in" test -e "$site/xblas/lib/xblas/libxblas_$plugin.so"
done

# works_from SOURCE OPTION...
works_from() {
    "$tools/python3" -m venv --clear --without-pip 'fresh one'
    expect 0 "Successfully installed xblas-$version" "$tools/pip" --python 'fresh one/bin/python3' install "$@"
    expect 0 "^xblas $version\$" 'fresh one/bin/xblas' --version
    expect 0 "^xblas $version, enabled" 'fresh one/bin/python3' -W error -m xblas
}
works_from "$wheel"
if git -C "$project" cat-file -e HEAD:pyproject.toml 2>/dev/null; then
    works_from "git+file://$project" "${from_build[@]}"
else
    echo "This is no git checkout, so installing from git was not tried."
fi
finish
