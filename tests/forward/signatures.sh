#!/usr/bin/env bash
# The arguments in names.inc are those that LAPACK's own headers declare.
# usage: signatures.sh NAMES
# shellcheck source=tests/support/common.sh
source "$(dirname "$0")/../support/common.sh"
export LC_ALL=C

# gedmd is left out: it is new in 3.12, and not yet settled between releases.
sed -n 's/^forward \([^,]*\),* */\1 /p' "$1" | sort >listed
printf '#include <lapacke.h>\n#include <lapacke_utils.h>\n' | cc -E -P -x c - | tr '\n;' ' \n' | awk -F '[(),]' '{
    letters = ""
    for (i = 2; i < NF; i++)
        letters = letters ($i ~ /\*|SELECT/ ? "p" : $i ~ /float|double|size_t|^ *(void)? *$/ ? "" : "i")
    words = split($1, word, /[ *]+/)
    print word[word[words] == "" ? words - 1 : words], letters
}' | sort -u | grep -v gedmd | join listed - >both
check "only $(wc -l <both) names were compared" test "$(wc -l <both)" -gt 3000
check "signatures differ" test -z "$(awk '$2 != $3' both | tee /dev/stderr)"
check "a routine has more than MOST_ARGUMENTS" test -z "$(awk 'length($2) > 40' listed)"
finish
