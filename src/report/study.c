#include "report/study.h"

#include "report/dense/algebra.h"
#include "report/load.h"
#include "report/progress.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ROUNDS = 41,
    SURE_ROUNDS = 3,
    COPIES_NEEDED = 4 /* the shared operands, a contender's with their originals, and the judge's */
};

/* A shorter call is mostly overhead, and says little about a larger one. */
static const double predictive_seconds = 0.002;

typedef struct {
    double seconds, work;
} pace;

typedef struct {
    study *plan;
    double *memory;
    pace paces[MOST_CONTENDERS][WORKLOAD_COUNT][ARITHMETIC_COUNT]; /* of the latest call */
    double share_done;

    const problem *problem;
    trial call;
    bool has_inputs;
    dense_matrix expected;
    const char *oracle;
} progress;

static bool applies(const study *plan, const problem *task, arithmetic in) {
    bool is_wanted = plan->uses[in];
    if (task->origin == FROM_FILE) /* it is taken in its own field, in each precision that is wanted in either */
        is_wanted = task->matrix.is_complex == is_complex_arithmetic(in) &&
                    (is_wanted || plan->uses[(in + IN_C) % ARITHMETIC_COUNT]);
    return is_wanted && (!is_mixed(in) || task->routine == GESV);
}

static double bytes_for(const problem *task, arithmetic in) {
    return lay_out(&(trial){task->routine, in, .size = task->size}, NULL);
}

static bool fits(const problem *task, arithmetic in) { return COPIES_NEEDED * bytes_for(task, in) < memory_limit(); }

static const char *reason_to_skip(const progress *state, int who, arithmetic in) {
    const study *plan = state->plan;
    const problem *task = state->problem;
    pace last = state->paces[who][task->routine][in];
    double work = work_of(task->routine, in, task->size);
    bool is_too_long = last.seconds > predictive_seconds && last.seconds * work / last.work > plan->call_seconds &&
                       (isfinite(last.seconds) || work >= last.work);
    if (*plan->contenders[who].problem)
        return NULL;
    if (!fits(task, in))
        return "not enough memory";
    return is_too_long || plan->contenders[who].seconds_spent > plan->contender_seconds ? "over the time budget" : NULL;
}

/* A matrix of known condition comes with its solution, which is then a better judge than any library. */
static void make_inputs(progress *state) {
    const problem *task = state->problem;
    trial *call = &state->call;
    fill_inputs(call);
    if (task->origin == FROM_FILE)
        memcpy(call->inputs[0].values, task->matrix.values, (size_t)bytes_of(task->matrix));
    if (task->origin == CONDITIONED && give_condition(call, task->condition) &&
        (state->expected = copy_matrix(call->inputs[1])).values) {
        multiply("NN", call->inputs[0], state->expected, 0, call->inputs[1]);
        state->oracle = "the known solution";
    }
    state->has_inputs = true;
}

static reply put_request(progress *state, int who, arithmetic in, bool wants_outputs, double seconds) {
    contender *asked = &state->plan->contenders[who];
    const char *reason = reason_to_skip(state, who, in);
    if (reason && wants_outputs) {
        reply skipped = {.verdict = SKIPPED};
        return snprintf(skipped.note, sizeof skipped.note, "%s", reason), skipped;
    }
    show_progress(state->share_done, "%s %s on %s", name_of(state->call.routine, in),
                  size_text(state->call.routine, state->call.size), asked->name);
    if (!state->has_inputs && !*asked->problem)
        make_inputs(state);
    state->call.in = in;
    reply answer = ask(asked, &(request){state->call, wants_outputs, seconds}, state->plan->timeout_seconds);
    double taken = answer.sample_count > 0 ? quantile(answer.samples, answer.sample_count, 0) : answer.first_seconds;
    if (answer.sample_count > 0 || isinf(taken) || !state->plan->uses[in])
        state->paces[who][state->call.routine][in] = (pace){taken, work_of(state->call.routine, in, state->call.size)};
    return answer;
}

/* Netlib's result in double precision, or the next library's where netlib is absent or too slow. */
static void consult_oracle(progress *state, arithmetic in) {
    const study *plan = state->plan;
    for (int who = plan->netlib; who < plan->contender_count && !state->oracle && state->problem->origin != CONDITIONED;
         who++)
        if (put_request(state, who, in, true, 0).verdict == TIMED &&
            isfinite(frobenius_norm(compared_output(&state->call))) &&
            (state->expected = copy_matrix(compared_output(&state->call))).values)
            state->oracle = plan->contenders[who].name;
}

static bool is_out_of_range(const progress *state) {
    double norm = frobenius_norm(state->call.inputs[0]), room = is_single(state->call.in) ? 0x1p60 : 0x1p500;
    return state->problem->origin == FROM_FILE && (norm > room || norm < 1 / room);
}

static result judge(const progress *state, int who, const reply *answer) {
    result outcome = {answer->verdict, .seconds = NAN, .spread = NAN, .traffic = answer->traffic,
                      .errors = {NAN, NAN, NAN, NAN}};
    memcpy(outcome.note, answer->note, sizeof outcome.note),
        memcpy(outcome.ran_on, answer->ran_on, sizeof outcome.ran_on);
    if (outcome.verdict != TIMED)
        return outcome;
    bool is_oracle =
        state->oracle == state->plan->contenders[who].name && !is_single(state->call.in) && !is_mixed(state->call.in);
    outcome.errors = measure_errors(&state->call, is_oracle ? (dense_matrix){0} : state->expected);
    if (is_wrong(&state->call, outcome.errors))
        outcome.verdict = is_out_of_range(state) ? OUT_OF_RANGE : WRONG;
    else if (is_oracle || (!state->oracle && isnan(outcome.errors.residual)))
        snprintf(outcome.note, sizeof outcome.note, is_oracle ? "is the oracle" : "unchecked: no oracle");
    return outcome;
}

/* The contenders take turns, forwards and backwards, so that a disturbance and the cold start fall on all alike. Long
 * calls get fewer rounds, and so do operands that take long to prepare. */
static void run_case(progress *state, test_case *test) {
    const study *plan = state->plan;
    static double samples[MOST_CONTENDERS][MOST_ROUNDS * MOST_SAMPLES];
    int counts[MOST_CONTENDERS] = {0}, rounds = test->problem->origin == CONDITIONED ? 1 : plan->rounds;
    double spent_before[MOST_CONTENDERS];
    for (int who = 0; who < plan->contender_count; who++)
        spent_before[who] = plan->contenders[who].seconds_spent;
    for (int round = 0; round < rounds && round < MOST_ROUNDS; round++) {
        for (int turn = 0; turn < plan->contender_count && !is_interrupted; turn++) {
            int who = round % 2 ? plan->contender_count - 1 - turn : turn;
            result *outcome = &test->results[who];
            double spent = round < SURE_ROUNDS ? 2 * outcome->seconds * round
                                               : plan->contenders[who].seconds_spent - spent_before[who];
            if (round > 0 && (outcome->verdict != TIMED || spent > plan->call_seconds))
                continue;
            reply answer = put_request(state, who, test->in, round == 0, plan->sampling_seconds);
            if (round == 0)
                *outcome = judge(state, who, &answer);
            if (outcome->verdict != TIMED || answer.verdict != TIMED)
                continue;
            memcpy(samples[who] + counts[who], answer.samples, (size_t)answer.sample_count * sizeof(double));
            counts[who] += answer.sample_count;
            outcome->seconds = quantile(samples[who], counts[who], 0.5);
            double range = quantile(samples[who], counts[who], 0.75) - quantile(samples[who], counts[who], 0.25);
            outcome->spread = counts[who] < 3 ? NAN : range / outcome->seconds;
        }
    }
    test->oracle = state->oracle;
}

/* The precisions of one field share their inputs and their oracle. */
static void run_problem(progress *state, arithmetic first) {
    study *plan = state->plan;
    const problem *task = state->problem;
    state->call = (trial){task->routine, first, .size = task->size};
    state->has_inputs = false, state->expected.values = NULL, state->oracle = NULL;
    lay_out(&state->call, fits(task, first) ? state->memory : NULL);
    bool is_consulted = false;
    for (arithmetic in = first; in < first + IN_C && !is_interrupted; in++) {
        if (!applies(plan, task, in))
            continue;
        if (!is_consulted)
            consult_oracle(state, first + IN_D), is_consulted = true;
        test_case *test = &plan->cases[plan->case_count];
        test->problem = task, test->in = in;
        run_case(state, test);
        plan->case_count += !is_interrupted;
    }
    free(state->expected.values);
}

bool run_study(study *plan) {
    static progress state;
    double bytes = 0;
    int cases = 0;
    for (const problem *task = plan->problems; task < plan->problems + plan->problem_count; task++)
        for (arithmetic in = 0; in < ARITHMETIC_COUNT; in++)
            if (applies(plan, task, in))
                cases++, bytes = fits(task, in) ? fmax(bytes, bytes_for(task, in)) : bytes;
    state.plan = plan;
    if (!(state.memory = take_shared_memory(bytes)) || !(plan->cases = calloc((size_t)cases + 1, sizeof *plan->cases)))
        return false;
    load_reading load = read_load();
    for (state.problem = plan->problems; state.problem < plan->problems + plan->problem_count && !is_interrupted;
         state.problem++) {
        state.share_done = (double)(state.problem - plan->problems) / plan->problem_count;
        run_problem(&state, IN_S), run_problem(&state, IN_C);
    }
    for (int who = 0; who < plan->contender_count; who++)
        stop_contender(&plan->contenders[who]);
    plan->cores_lost = cores_lost_since(load);
    clear_progress();
    return true;
}
