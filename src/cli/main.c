#include "cli/commands.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <xblas/xblas.h>

static const command *const commands[] = {&info_command, &run_command,    &compare_command, &solve_command,
                                          &svd_command,  &report_command, &tune_command,    NULL};
static const command *running;

const char *const backend_choices[] = {"auto", "reference", "cpu", "openblas", "cuda", "cublas", "clblast", NULL};

int complain(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("xblas: ", stderr), vfprintf(stderr, format, arguments), fputc('\n', stderr);
    va_end(arguments);
    return status;
}

static void print_usage(FILE *to) {
    if (running) {
        fprintf(to, "usage: xblas %s%s%s\n", running->name, *running->arguments ? " " : "", running->arguments);
        return;
    }
    fputs("usage: xblas COMMAND [ARGUMENTS]\n       xblas [COMMAND] --help\n       xblas --version\n\n", to);
    for (const command *const *each = commands; *each; each++)
        fprintf(to, "  %-7s %s\n", (*each)->name, (*each)->summary);
}

static _Noreturn void leave(int status) {
    if (status == WRONG_USAGE)
        print_usage(stderr);
    exit(fflush(stdout) != 0 || ferror(stdout) ? complain(FAILURE, "cannot write the output: %s", strerror(errno))
                                               : status);
}

int next_option(int count, char **arguments, const char *letters, const struct option *options) {
    opterr = 0;
    int found = getopt_long(count, arguments, letters, options, NULL);
    if (found != '?' && found != ':')
        return found;
    const char *word = arguments[optind - 1];
    if (strcmp(word, "--help") == 0 || optopt == 'h') {
        print_usage(stdout);
        printf("\n%s\n%s%s", running->summary, *running->details ? "\n" : "", running->details);
        leave(SUCCESS);
    }
    leave(complain(WRONG_USAGE, found == ':' ? "%s needs a value" : "there is no option %s",
                   found == '?' && optopt ? (char[]){'-', (char)optopt, '\0'} : word));
}

int choice_for(const char *option, const char *value, const char *const *choices) {
    for (int i = 0; choices[i]; i++)
        if (strcasecmp(value, choices[i]) == 0)
            return i;
    fprintf(stderr, "xblas: %s does not take \"%s\": use one of", option, value);
    for (int i = 0; choices[i]; i++)
        fprintf(stderr, " %s%c", choices[i], choices[i + 1] ? ',' : '\n');
    leave(WRONG_USAGE);
}

double number_for(const char *option, const char *value, double least, double most) {
    char *end;
    double number = strtod(value, &end);
    if (end == value || *end || !(least <= number && number <= most) || (least == 1 && number != (double)(long)number))
        leave(complain(WRONG_USAGE, "%s does not take \"%s\": use a %snumber from %.10g to %.10g", option, value,
                       least == 1 ? "whole " : "", least, most));
    return number;
}

char decimal_mark_for(const char *value) {
    return ".,"[choice_for("--decimal", value, (const char *[]){"point", "comma", NULL})];
}

bool force_backend(const char *name) {
    choice_for("--backend", name, backend_choices);
    return xblas_set_backend(name) == XBLAS_OK ||
           complain(false, "the %s back end cannot start: %s", name, xblas_backend_problem(name));
}

int main(int argc, char **argv) {
    const char *first = argc > 1 ? argv[1] : "";
    for (const command *const *each = commands; *each; each++)
        if (strcmp(first, (*each)->name) == 0)
            leave((running = *each)->run(argc - 1, argv + 1));
    if (strcmp(first, "--version") == 0)
        printf("xblas %s\n", xblas_version());
    else if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0)
        print_usage(stdout);
    else
        leave(argc > 1 ? complain(WRONG_USAGE, "there is no command \"%s\"", first) : WRONG_USAGE);
    leave(SUCCESS);
}
