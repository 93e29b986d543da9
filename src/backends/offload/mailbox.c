#include "backends/offload/mailbox.h"

#include "runtime/clock.h"
#include "runtime/fpu.h"

#include <sched.h>

/* Waking a sleeper takes up to 50 microseconds, and a call on resident data may take five. */
enum { SPIN_FOR_JOB_NANOSECONDS = 300000, SPIN_FOR_RESULT_NANOSECONDS = 10000000, SPINS_BETWEEN_YIELDS = 128 };

static void await(mailbox *box, bool is_full, int64_t spin_nanoseconds) {
    for (int64_t until = nanoseconds() + spin_nanoseconds; nanoseconds() < until; sched_yield())
        for (int i = 0; i < SPINS_BETWEEN_YIELDS; i++, spin_pause())
            if (box->is_full == is_full)
                return;
    pthread_mutex_lock(&box->guard);
    while (box->is_full != is_full)
        pthread_cond_wait(&box->change, &box->guard);
    pthread_mutex_unlock(&box->guard);
}

static void announce(mailbox *box, bool is_full) {
    pthread_mutex_lock(&box->guard);
    box->is_full = is_full;
    pthread_cond_broadcast(&box->change);
    pthread_mutex_unlock(&box->guard);
}

void await_job(mailbox *box) { await(box, true, SPIN_FOR_JOB_NANOSECONDS); }
void report_job_done(mailbox *box) { announce(box, false); }

void start_job(mailbox *box, device_job *job, void *context) {
    box->job = job, box->context = context;
    announce(box, true);
}

void finish_job(mailbox *box) { await(box, false, SPIN_FOR_RESULT_NANOSECONDS); }
