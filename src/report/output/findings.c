/* What a study shows. */
#include "report/output/output.h"

#include "runtime/processor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const arithmetic usual_first[ARITHMETIC_COUNT] = {IN_D, IN_S, IN_Z, IN_C, IN_DS, IN_ZC};

int leading_contender(const study *plan) {
    for (int who = 0; who < plan->netlib; who++)
        EACH_CASE (test, plan)
            if (is_timed(&test->results[who]))
                return who;
    return 0;
}

bool is_in_series(const test_case *test, routine_id routine, arithmetic in) {
    return test->problem->origin == GENERATED && test->problem->routine == routine && test->in == in;
}

/* The problems of a routine come by rising work. */
const test_case *largest_case(const study *plan, routine_id routine, arithmetic in, int contender) {
    const test_case *largest = NULL;
    EACH_CASE (test, plan)
        largest = is_in_series(test, routine, in) && is_timed(&test->results[contender]) ? test : largest;
    return largest;
}

const test_case *case_in(const study *plan, const test_case *test, arithmetic in) {
    EACH_CASE (other, plan)
        if (test && other->problem == test->problem && other->in == in)
            return other;
    return NULL;
}

/* The lead changes hands only for more than the noise. */
static int winner_of(const study *plan, const test_case *test, int holder) {
    int best = holder >= 0 && is_timed(&test->results[holder]) ? holder : -1;
    for (int who = 0; who < plan->netlib; who++)
        if (strcmp(plan->contenders[who].name, "auto") != 0 && is_timed(&test->results[who]) &&
            (best < 0 || speed_up(test, who, best) > (best == holder ? 1.1 : 1)))
            best = who;
    return best;
}

void describe_winners(const study *plan, routine_id routine, arithmetic in, char *text, size_t size) {
    int holder = -1;
    *text = '\0';
    EACH_CASE (test, plan) {
        int winner = is_in_series(test, routine, in) ? winner_of(plan, test, holder) : -1;
        size_t used = strlen(text);
        if (winner >= 0 && winner != holder)
            snprintf(text + used, size - used, "%s%s from %s", used ? ", " : "", plan->contenders[winner].name,
                     size_text(routine, test->problem->size));
        holder = winner >= 0 ? winner : holder;
    }
}

static void put_case(FILE *to, const test_case *test) {
    fprintf(to, "%s %s", name_of(test->problem->routine, test->in),
            size_text(test->problem->routine, test->problem->size));
    if (test->problem->origin == CONDITIONED)
        fprintf(to, " at the condition number %.0e", test->problem->condition);
    if (test->problem->origin == FROM_FILE)
        fputs(" with your matrix", to);
}

/* One contender's speed-ups over another in one precision. */
typedef struct {
    int count;
    double mean, quartiles[2];
    double noise; /* the median of a single time's spread, or NaN */
    const test_case *worst, *best;
} gains;

static gains gains_in(const study *plan, arithmetic in, int lead, int rival) {
    gains found = {.noise = NAN};
    double *ratios = calloc(3 * (size_t)plan->case_count + 1, sizeof *ratios), log_sum = 0;
    if (!ratios)
        return found;
    double *spreads = ratios + plan->case_count;
    int spread_count = 0;
    EACH_CASE (test, plan) {
        double gain = speed_up(test, lead, rival);
        if (isnan(gain) || test->in != in || test->problem->origin == CONDITIONED)
            continue;
        found.best = !found.best || gain > speed_up(found.best, lead, rival) ? test : found.best;
        found.worst = !found.worst || gain < speed_up(found.worst, lead, rival) ? test : found.worst;
        log_sum += log(ratios[found.count++] = gain);
        for (int side = 0; side < 2; side++)
            if (!isnan(spreads[spread_count] = test->results[side ? rival : lead].spread))
                spread_count++;
    }
    for (int i = 0; i < 2 && found.count > 0; i++)
        found.quartiles[i] = quantile(ratios, found.count, i ? 0.75 : 0.25);
    found.mean = exp(log_sum / found.count);
    found.noise = spread_count > 0 ? quantile(spreads, spread_count, 0.5) : NAN;
    free(ratios);
    return found;
}

static void state_range(FILE *to, const gains *found, int lead, int rival) {
    if (!found->best || !found->worst)
        return;
    if (found->count > 1) {
        fprintf(to, ", as a geometric mean of %d cases. ", found->count);
        if (found->count >= 4)
            fprintf(to, "Half of them lie between %s and %s. ", rounded_text(found->quartiles[0]),
                    rounded_text(found->quartiles[1]));
        fprintf(to, "They range from %s on ", rounded_text(speed_up(found->worst, lead, rival)));
        put_case(to, found->worst);
        fprintf(to, " to %s", rounded_text(speed_up(found->best, lead, rival)));
    }
    fputs(" on ", to), put_case(to, found->best);
    if (!isnan(found->noise))
        fprintf(to, ", and a single time typically varies by %.0f%%", ceil(100 * found->noise));
    putc('.', to);
}

/* Precisions are not averaged together. The first that has results gets the detail. */
static void state_speed(FILE *to, const study *plan, int lead, int rival) {
    int stated = 0;
    for (int i = 0; i < ARITHMETIC_COUNT; i++) {
        arithmetic in = usual_first[i];
        gains found = gains_in(plan, in, lead, rival);
        if (found.count > 0 && stated++ == 0) {
            fprintf(to, "%s is %s times as fast as %s in %s precision", plan->contenders[lead].label,
                    rounded_text(found.mean), plan->contenders[rival].label, arithmetic_words[in]);
            state_range(to, &found, lead, rival);
        } else if (found.count > 0) {
            fprintf(to, "%s%s in %s", stated == 2 ? " The mean is " : ", ", rounded_text(found.mean),
                    arithmetic_words[in]);
        }
    }
    fputs(stated > 1 ? " precision.\n" : stated ? "\n" : "", to);
}

bool is_device(const contender *who) {
    return who->backend && (strcmp(who->backend, "cuda") == 0 || strcmp(who->backend, "cublas") == 0 ||
                            strcmp(who->backend, "clblast") == 0);
}

static void state_devices(FILE *to, const study *plan) {
    const test_case *best = NULL;
    int cpu = -1, device = -1, tried = 0;
    for (int who = 0; who < plan->netlib; who++) {
        const char *name = plan->contenders[who].name;
        cpu = strcmp(name, "cpu") == 0 ? who : cpu;
        if (cpu < 0 || !is_device(&plan->contenders[who])) /* the devices come last */
            continue;
        tried++;
        EACH_CASE (test, plan)
            if (speed_up(test, who, cpu) > (best ? speed_up(best, device, cpu) : 0))
                best = test, device = who;
    }
    if (tried > 0 && (!best || speed_up(best, device, cpu) < 1.1)) {
        fputs(best ? "No GPU or OpenCL back end beat the CPU at any size tried.\n" : "No GPU back end ran here.\n", to);
    } else if (best) {
        fprintf(to, "The GPU pays most on "), put_case(to, best);
        fprintf(to, ", where %s is %s times as fast as the CPU, copies included.\n", plan->contenders[device].name,
                rounded_text(speed_up(best, device, cpu)));
    }
}

static void state_precision(FILE *to, const study *plan, int lead, arithmetic in) {
    const test_case *twice = NULL, *other = NULL;
    for (int i = 0; i < WORKLOAD_COUNT + 1 && !(other && is_timed(&other->results[lead])); i++) {
        routine_id routine = i == 0 ? GESV : (routine_id)(WORKLOAD_COUNT - i); /* a solve says most */
        twice = largest_case(plan, routine, is_complex_arithmetic(in) ? IN_Z : IN_D, lead);
        other = case_in(plan, twice, in);
    }
    if (!other || !twice || !is_timed(&other->results[lead]))
        return;
    const result *own = &other->results[lead], *usual = &twice->results[lead];
    fputs("On ", to), put_case(to, twice);
    fprintf(to, ", %s precision is %s times as fast as double", is_mixed(in) ? "mixed" : "single",
            rounded_text(usual->seconds / own->seconds));
    if (!isnan(own->errors.relative))
        fprintf(to, ", and agrees with LAPACK to %.0f digits where double does to %.0f",
                floor(correct_digits(in, own->errors.relative)),
                floor(correct_digits(twice->in, usual->errors.relative)));
    fputs(".\n", to);
}

static void state_faults(FILE *to, const study *plan) {
    int checked = 0, faulty = 0;
    for (int who = 0; who < plan->contender_count; who++) {
        const test_case *first = NULL;
        int count = 0;
        EACH_CASE (test, plan) {
            const result *outcome = &test->results[who];
            checked +=
                outcome->verdict == TIMED && !(isnan(outcome->errors.relative) && isnan(outcome->errors.residual));
            if (outcome->verdict == WRONG || outcome->verdict == CRASHED)
                first = count++ ? first : test;
        }
        if (first)
            fprintf(to, "%s was wrong or crashed in %d of the cases, first in ", plan->contenders[who].label, count),
                put_case(to, first), fputs(".\n", to);
        faulty += count;
    }
    if (faulty == 0)
        checked ? fprintf(to, "All %d results that were checked are within the error bounds.\n", checked)
                : fputs("No result could be checked.\n", to);
}

char *state_findings(const study *plan) {
    char *text = NULL;
    size_t size = 0;
    FILE *to = open_memstream(&text, &size);
    if (!to)
        return NULL;
    int lead = leading_contender(plan);
    for (int rival = plan->contender_count - 1; rival >= plan->netlib; rival--)
        state_speed(to, plan, lead, rival);
    state_devices(to, plan);
    state_precision(to, plan, lead, plan->uses[IN_S] ? IN_S : IN_C),
        state_precision(to, plan, lead, plan->uses[IN_DS] ? IN_DS : IN_ZC);
    state_faults(to, plan);
    fclose(to);
    return text;
}

char *state_setting(const study *plan) {
    char *text = NULL, processor[NAME_BYTES];
    size_t size = 0;
    FILE *to = open_memstream(&text, &size);
    if (!to)
        return NULL;
    name_processor(processor);
    fprintf(to, "xblas %s on %s, with %s kernels and %d thread%s\n", xblas_version(), processor, xblas_get_isa(),
            xblas_get_num_threads(), xblas_get_num_threads() == 1 ? "" : "s");
    for (const contender *each = plan->contenders + plan->netlib; each < plan->contenders + plan->contender_count;
         each++)
        if (!*each->problem)
            fprintf(to, "%s: %s\n", each->label, *each->version ? each->version : "version unknown");
    fclose(to);
    return text;
}
