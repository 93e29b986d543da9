/* libblas.so.3 and its kin in the compat folder hold no code: the loader finds every name in their dependency. */
typedef int nothing_to_define;
