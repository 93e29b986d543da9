/* The forms in which a study is told. */
#pragma once

#include "report/study.h"

#include <stdio.h>

typedef struct {
    const char *machine, *command;
    bool is_partial;
} run_facts;

/* The order in which precisions are shown. */
extern const arithmetic usual_first[ARITHMETIC_COUNT];

void write_csv(FILE *to, const study *plan);
void write_page(FILE *to, const study *plan, const run_facts *facts);

/* The largest case of each routine that OpenBLAS finished too, as a table for a terminal. */
void print_summary_table(FILE *to, const study *plan);

/* A few plain sentences, one a line. To be freed. */
char *state_findings(const study *plan);

/* Likewise for the processor, and the version of each library that took part. */
char *state_setting(const study *plan);

/* Whether it is a back end on a GPU or another OpenCL device. */
bool is_device(const contender *who);

/* The contender that the findings are about: the first back end that has results. */
int leading_contender(const study *plan);

/* Whether it is one of the routine's generated sizes in that precision. */
bool is_in_series(const test_case *test, routine_id routine, arithmetic in);

/* Of the generated problems on which the contender was timed. NULL if there is none. */
const test_case *largest_case(const study *plan, routine_id routine, arithmetic in, int contender);

/* The same problem in another precision, or NULL. */
const test_case *case_in(const study *plan, const test_case *test, arithmetic in);

/* Such as "cpu from 8, cublas from 512": which forced back end is fastest, by rising size. Empty if none was timed. */
void describe_winners(const study *plan, routine_id routine, arithmetic in, char *text, size_t size);

/* Each is good for several uses in one call of printf, and is "" for NaN. */
const char *time_text(double seconds), *rounded_text(double number), *error_text(double error),
    *digits_text(const test_case *test, int who);

/* The time, or why there is none. */
const char *result_text(const result *outcome);

/* With everything that could be markup escaped. */
void put_html(FILE *to, const char *text);
