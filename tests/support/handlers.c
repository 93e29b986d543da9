/* Error handlers that only take note. Linked into the tests, and loaded ahead of the oracle. */
#include "libraries.h"

#include <stdio.h>
#include <string.h>

#pragma GCC visibility push(default)

complaint noted_complaint;

void xerbla_(const char *routine, const int *position, size_t length) {
    snprintf(noted_complaint.routine, sizeof noted_complaint.routine, "%.*s", (int)length, routine);
    noted_complaint.routine[strcspn(noted_complaint.routine, " ")] = '\0';
    noted_complaint.position = *position;
}

void LAPACKE_xerbla(const char *routine, int info) { (void)routine, (void)info; }
