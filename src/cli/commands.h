/* The subcommands, and what they share. */
#pragma once

#include <getopt.h>
#include <stdbool.h>

enum { SUCCESS = 0, FAILURE = 1, WRONG_USAGE = 2 };

typedef struct {
    const char *name, *arguments, *summary, *details;
    int (*run)(int count, char **arguments); /* from the command's own name on; returns the exit status */
} command;

extern const command info_command, run_command, compare_command, solve_command, svd_command, report_command,
    tune_command;

/* Prints "xblas: " and the message on standard error, and returns `status`. */
__attribute__((format(printf, 2, 3))) int complain(int status, const char *format, ...);

/* getopt_long for the running command. It deals with --help and with wrong options itself, by exiting. */
int next_option(int count, char **arguments, const char *letters, const struct option *options);

/* The value's place among the choices, which end with NULL. Exits with a list of them if it is none. */
int choice_for(const char *option, const char *value, const char *const *choices);

/* Likewise for a number from `least` to `most`, which must be whole if `least` is 1. */
double number_for(const char *option, const char *value, double least, double most);

extern const char *const backend_choices[];

/* For --decimal. */
char decimal_mark_for(const char *value);

/* For --backend. False, after saying why, if it cannot start. */
bool force_backend(const char *name);
