/* Turns the options into a study, runs it, and writes the files. */
#include "cli/commands.h"
#include "cli/files/files.h"
#include "report/load.h"
#include "report/output/output.h"
#include "runtime/replace.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#if defined(__x86_64__)
#define SYSTEM_FOLDER "/usr/lib/x86_64-linux-gnu"
#else
#define SYSTEM_FOLDER "/usr/lib/aarch64-linux-gnu"
#endif

enum { MOST_SIZES = 64, MOST_FILES = 64, MOST_PEERS = 12, BACKEND_CHOICES = 7, CONDITION_COUNT = 9 };

typedef struct {
    const char *folder, *peers[MOST_PEERS], *files[MOST_FILES];
    int peer_count, file_count, size_count;
    sizes sizes[MOST_SIZES];
    bool is_quick, routines[WORKLOAD_COUNT], arithmetics[ARITHMETIC_COUNT], backends[BACKEND_CHOICES];
    double call_seconds;
    char decimal_mark;
} report_options;

static bool any_of(const bool *flags, int count) { return memchr(flags, true, (size_t)count); }

/* "dgemm" names a precision too. */
static bool add_routine(report_options *wanted, char *word) {
    const char *names[WORKLOAD_COUNT + 2] = {[WORKLOAD_COUNT] = "all"};
    for (routine_id routine = 0; routine < WORKLOAD_COUNT; routine++) {
        names[routine] = workloads[routine].name;
        for (arithmetic in = 0; in < ARITHMETIC_COUNT; in++)
            if ((!is_mixed(in) || routine == GESV) && strcasecmp(word, name_of(routine, in)) == 0)
                return wanted->routines[routine] = wanted->arithmetics[in] = true;
    }
    int choice = choice_for("--routines", word, names);
    for (int routine = 0; routine < WORKLOAD_COUNT; routine++)
        wanted->routines[routine] |= choice == routine || choice == WORKLOAD_COUNT;
    return true;
}

static bool add_precision(report_options *wanted, char *word) {
    for (arithmetic in = 0; in < ARITHMETIC_COUNT; in++)
        if (strcasecmp(word, arithmetic_letters[in]) == 0)
            return wanted->arithmetics[in] = true;
    return wanted->arithmetics[choice_for("--precisions", word, arithmetic_words)] = true;
}

static bool add_backend(report_options *wanted, char *word) {
    return wanted->backends[choice_for("--backends", word, backend_choices)] = true;
}

static bool add_size(report_options *wanted, char *word) {
    int64_t dimensions[3];
    int count = 0;
    for (; word && count < 3; count++)
        dimensions[count] = (int64_t)number_for("--sizes", count < 2 ? strsep(&word, "xX") : word, 1, 2e9);
    if (count == 0 || wanted->size_count == MOST_SIZES)
        return complain(false, "--sizes takes at most %d", MOST_SIZES);
    wanted->sizes[wanted->size_count++] =
        count == 1 ? square(dimensions[0])
                   : (sizes){dimensions[0], dimensions[1], dimensions[count - 1], dimensions[1]};
    return true;
}

/* A list is split at commas, and goes on over the words that follow the option. */
static bool add_each(report_options *wanted, bool (*add)(report_options *, char *), int count, char **arguments) {
    for (char *list = optarg; list; list = optind < count && *arguments[optind] != '-' ? arguments[optind++] : NULL)
        for (char *word; (word = strsep(&list, ", "));)
            if (*word && !add(wanted, word))
                return false;
    return true;
}

static bool add_name(const char **names, int *count, int most, const char *option) {
    if (*count == most)
        return complain(false, "%s can be given %d times at most", option, most);
    return (names[(*count)++] = optarg);
}

static bool parse_options(report_options *wanted, int count, char **arguments) {
    static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                            {"quick", no_argument, NULL, 'q'},
                                            {"routines", required_argument, NULL, 'r'},
                                            {"sizes", required_argument, NULL, 's'},
                                            {"precisions", required_argument, NULL, 'p'},
                                            {"backends", required_argument, NULL, 'b'},
                                            {"peer", required_argument, NULL, 'l'},
                                            {"matrix", required_argument, NULL, 'm'},
                                            {"budget", required_argument, NULL, 't'},
                                            {"decimal", required_argument, NULL, 'd'},
                                            {0}};
    bool is_good = true;
    for (int option; is_good && (option = next_option(count, arguments, "+:o:", options)) != -1;) {
        switch (option) {
        case 'o': wanted->folder = optarg; break;
        case 'q': wanted->is_quick = true; break;
        case 'r': is_good = add_each(wanted, add_routine, count, arguments); break;
        case 's': is_good = add_each(wanted, add_size, count, arguments); break;
        case 'p': is_good = add_each(wanted, add_precision, count, arguments); break;
        case 'b': is_good = add_each(wanted, add_backend, count, arguments); break;
        case 'l': is_good = add_name(wanted->peers, &wanted->peer_count, MOST_PEERS, "--peer"); break;
        case 'm': is_good = add_name(wanted->files, &wanted->file_count, MOST_FILES, "--matrix"); break;
        case 't': wanted->call_seconds = number_for("--budget", optarg, 0.001, 1e6); break;
        default: wanted->decimal_mark = decimal_mark_for(optarg);
        }
    }
    bool *routines = wanted->routines, *arithmetics = wanted->arithmetics;
    if (!any_of(routines, WORKLOAD_COUNT))
        routines[SCAL] = routines[AXPY] = routines[DOT] = routines[GEMV] = routines[GEMM] = routines[GESV] =
            routines[GESVD] = true;
    if (!any_of(arithmetics, ARITHMETIC_COUNT))
        arithmetics[IN_S] = arithmetics[IN_D] = true, arithmetics[IN_DS] = routines[GESV];
    if (!any_of(wanted->backends, BACKEND_CHOICES))
        memset(wanted->backends, true, BACKEND_CHOICES);
    return is_good && *wanted->folder && optind == count;
}

static void enter_contenders(study *plan, const report_options *wanted) {
    static char labels[BACKEND_CHOICES][32];
    for (int i = 0; i < BACKEND_CHOICES; i++) {
        snprintf(labels[i], sizeof labels[i], "xblas (%s)", backend_choices[i]);
        if (wanted->backends[i])
            plan->contenders[plan->contender_count++] =
                (contender){backend_choices[i], labels[i], .backend = backend_choices[i]};
    }
    plan->contenders[plan->netlib = plan->contender_count++] = (contender){
        "netlib", "netlib", .files = {SYSTEM_FOLDER "/blas/libblas.so.3", SYSTEM_FOLDER "/lapack/liblapack.so.3"}};
    plan->contenders[plan->openblas = plan->contender_count++] =
        (contender){"OpenBLAS alone", "OpenBLAS alone", .files = {"libopenblas.so.0"}};
    for (int i = 0; i < wanted->peer_count; i++)
        plan->contenders[plan->contender_count++] =
            (contender){wanted->peers[i], wanted->peers[i], .files = {wanted->peers[i]}};
}

static int by_rising_work(const void *a, const void *b) {
    const problem *x = a, *y = b;
    double difference = work_of(x->routine, IN_D, x->size) - work_of(y->routine, IN_D, y->size);
    return (difference > 0) - (difference < 0);
}

static void add_generated_problems(study *plan, const report_options *wanted, routine_id routine) {
    static const int64_t usual[2][2][12] = {
        {{8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192}, {8, 32, 128, 256, 512, 1024}},
        {{10, 100, 1000, 10000, 100000, 1000000, 10000000}, {100, 10000, 1000000}}};
    problem *first = plan->problems + plan->problem_count, *next = first;
    for (int i = 0; i < wanted->size_count; i++) { /* a vector has only the first dimension, which shapes may share */
        bool is_new = true;
        for (int earlier = 0; earlier < i && routine < GEMV; earlier++)
            is_new &= wanted->sizes[earlier].m != wanted->sizes[i].m;
        if (is_new)
            *next++ =
                (problem){routine, GENERATED, .size = routine < GEMV ? square(wanted->sizes[i].m) : wanted->sizes[i]};
    }
    for (const int64_t *order = usual[routine < GEMV][wanted->is_quick]; *order && wanted->size_count == 0; order++)
        *next++ = (problem){routine, GENERATED, .size = square(*order)};
    qsort(first, (size_t)(next - first), sizeof *first, by_rising_work);
    for (int i = 0; i < CONDITION_COUNT && routine == GESV; i++)
        *next++ = (problem){GESV, CONDITIONED, square(100), .condition = pow(100, i)};
    plan->problem_count += (int)(next - first);
}

static bool add_file_problems(study *plan, const report_options *wanted, const char *path) {
    static const routine_id suited[] = {GEMV, GEMM, GESV, GESVD, GESDD};
    dense_matrix a = read_matrix(path, (read_options){wanted->decimal_mark, .copies = 8});
    int before = plan->problem_count;
    for (int i = 0; a.values && i < COUNT_OF(suited); i++)
        if (wanted->routines[suited[i]] && (suited[i] != GESV || a.rows == a.columns))
            plan->problems[plan->problem_count++] =
                (problem){suited[i], FROM_FILE, {a.rows, a.columns, a.columns, 1}, path, a, 0};
    const char *hint = "gemv, gemm, gesvd and gesdd take any matrix, and gesv a square one";
    return a.values && (plan->problem_count > before || complain(false, "no chosen routine takes %s: %s", path, hint));
}

/* The user's own matrices come first, where no time budget has run out yet. */
static bool plan_study(study *plan, const report_options *wanted) {
    static problem problems[WORKLOAD_COUNT * (MOST_SIZES + MOST_FILES) + CONDITION_COUNT];
    bool is_quick = wanted->is_quick;
    plan->problems = problems, plan->rounds = is_quick ? 2 : 41, plan->sampling_seconds = is_quick ? 0.01 : 0.003;
    plan->call_seconds = wanted->call_seconds > 0 ? wanted->call_seconds : is_quick ? 0.4 : 2;
    plan->timeout_seconds = (is_quick ? 6 : 30) + 8 * plan->call_seconds;
    plan->contender_seconds = is_quick && wanted->call_seconds == 0 ? 12 : INFINITY;
    memcpy(plan->uses, wanted->arithmetics, sizeof plan->uses);
    enter_contenders(plan, wanted);
    for (int i = 0; i < wanted->file_count; i++)
        if (!add_file_problems(plan, wanted, wanted->files[i]))
            return false;
    for (routine_id routine = 0; routine < WORKLOAD_COUNT; routine++)
        if (wanted->routines[routine])
            add_generated_problems(plan, wanted, routine);
    return true;
}

/* As a shell would take it again. To be freed. */
static char *command_line(int count, char **arguments) {
    char *text = NULL;
    size_t size = 0;
    FILE *to = open_memstream(&text, &size);
    for (int i = 0; to && i < count; i++) {
        const char *word = arguments[i], *quote = *word && !strpbrk(word, " \t\n\"'`$&|;<>()*?[]{}\\!#~") ? "" : "'";
        for (fprintf(to, "%s %s", i ? "" : "xblas", quote); *word; word++)
            *word == '\'' ? fputs("'\\''", to) : putc(*word, to);
        fputs(quote, to);
    }
    return to && fclose(to) == 0 ? text : NULL;
}

static bool write_files(const char *folder, const study *plan, const run_facts *facts) {
    replacement files[2];
    char path[PATH_MAX];
    int begun = 0;
    for (; begun < 2; begun++) {
        snprintf(path, sizeof path, "%s/report.%s", folder, begun ? "csv" : "html");
        if (!make_folders_above(path) || !begin_replacing(&files[begun], path))
            break;
    }
    if (begun == 2 && plan)
        write_page(files[0].stream, plan, facts), write_csv(files[1].stream, plan);
    bool is_written = finish_replacing(files, begun, begun == 2 && plan);
    return is_written || (begun == 2 && !plan) ||
           complain(false, "cannot write the report in %s: %s", folder, strerror(errno));
}

static int carry_out(const report_options *wanted, const char *command_text) {
    static study plan;
    if (!plan_study(&plan, wanted) || !write_files(wanted->folder, NULL, NULL)) /* better to know before the wait */
        return FAILURE;
    xblas_set_backend("cpu"); /* this process only judges, and its children could not use a GPU that it had woken */
    catch_interrupts();
    if (!run_study(&plan))
        return complain(FAILURE, "there is not enough memory");
    xblas_set_backend("auto");
    char *machine = xblas_describe(NULL), *findings = state_findings(&plan);
    bool is_written = write_files(
        wanted->folder, &plan, &(run_facts){machine ? machine : "", command_text ? command_text : "", is_interrupted});
    char *setting = state_setting(&plan);
    printf("%s\n", setting ? setting : "");
    print_summary_table(stdout, &plan);
    if (plan.cores_lost > 0)
        printf("\n%s\n", load_warning(plan.cores_lost));
    printf("\n%s", findings ? findings : "");
    for (const contender *each = plan.contenders; each < plan.contenders + plan.contender_count; each++)
        if (*each->problem)
            printf("%s is absent: %s\n", each->name, each->problem);
    if (is_written)
        printf("\nWrote %s/report.html and %s/report.csv\n", wanted->folder, wanted->folder);
    free(machine), free(setting), free(findings);
    return is_interrupted ? complain(FAILURE, "interrupted, so the results are partial")
           : is_written   ? SUCCESS
                          : FAILURE;
}

static int report(int count, char **arguments) {
    char *command_text = command_line(count, arguments); /* before the lists in it are cut up */
    report_options wanted = {.folder = "."};
    int status = parse_options(&wanted, count, arguments) ? carry_out(&wanted, command_text) : WRONG_USAGE;
    free(command_text);
    return status;
}

const command report_command = {
    "report",
    "[-o DIR] [--quick] [--routines LIST] [--sizes LIST] [--precisions LIST] [--backends LIST]\n"
    "                    [--peer LIBRARY]... [--matrix FILE]... [--budget SECONDS] [--decimal point|comma]",
    "Compares speed and precision, and writes report.html and report.csv.",
    "  -o DIR        Where the two files go. The default is the current folder.\n"
    "  --quick       Fewer sizes and samples: under a minute.\n"
    "  --routines    The default is scal,axpy,dot,gemv,gemm,gesv,gesvd. Also nrm2, asum, symv, trmv, trsv, ger,\n"
    "                symm, syrk, syr2k, trmm, trsm, posv, potrf, geqrf, gesdd, syev, syevd, syevr, or all.\n"
    "  --sizes       Lengths or orders, or shapes as MxN or MxNxK.\n"
    "  --precisions  The default is single,double,mixed. Also s, d, c, z, ds and zc.\n"
    "  --backends    The default is all. Netlib's library and OpenBLAS always take part.\n"
    "  --peer        Another BLAS or LAPACK shared library, with 32-bit integers.\n"
    "  --matrix      A matrix of your own, for gemv, gemm, gesv, gesvd and gesdd.\n"
    "  --budget      Skips calls that would take longer. The default is 2, or 0.4 with --quick.\n"
    "  --decimal     The decimal mark, for text in which it is ambiguous.\n",
    report,
};
