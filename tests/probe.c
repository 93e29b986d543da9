/* A small client for the tests of settings and messages. Its argument, if any, names something else to try. */
#include <stdio.h>
#include <string.h>
#include <xblas/cblas.h>
#include <xblas/xblas.h>

void dgemm_(const char *, const char *, int *, int *, int *, double *, double *, int *, double *, int *, double *,
            double *, int *);
void dlarft_lvl2_(const char *, const char *, int *, int *, double *, int *, double *, double *, int *, size_t, size_t);
void ilaver_(int *, int *, int *);

static void print_lapack_files(void) {
    FILE *map = fopen("/proc/self/maps", "r");
    for (char line[512]; map && fgets(line, sizeof line, map);)
        if (strstr(line, "lapack"))
            fputs(strchr(line, '/'), stdout);
    if (map)
        fclose(map);
}

int main(int argc, char **argv) {
    const char *task = argc > 1 ? argv[1] : "";
    double a[] = {1, 2, 3, 4}, c[4];
    int zero = 0, one = 1, two = 2;
    if (strcmp(task, "illegal") == 0) {
        dgemm_("N", "N", &two, &two, &two, a, a, &two, a, &two, a, c, &one);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 2, 2, 2, 1, a, 1, a, 2, 0, c, 2);
    } else if (strcmp(task, "missing") == 0) {
        dlarft_lvl2_("F", "C", &zero, &one, a, &one, a, c, &one, 1, 1);
        puts("the host has it");
    } else if (strcmp(task, "host") == 0) {
        ilaver_(&zero, &one, &two);
        print_lapack_files();
    }
    for (int i = 0; i < 2; i++)
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 2, 2, 2, 1, a, 2, a, 2, 0, c, 2);
    printf("backend=%s threads=%d isa=%s\n", xblas_last_backend(), xblas_get_num_threads(), xblas_get_isa());
    return c[3] != 22;
}
