/* Matrices that break careless methods. Each function alters a problem's random A. */
#pragma once

#include "problem.h"

typedef void alteration(problem *call);

alteration make_zero, make_huge, make_minute, make_large, make_small, make_rank_deficient, make_clustered, make_hilbert,
    make_ones, make_wilkinson, make_glued_wilkinson, make_kahan, make_faint_border, make_graded_both_ways;

/* A well-conditioned matrix with ever shorter columns, which determines each singular value to full precision. */
alteration make_graded;
