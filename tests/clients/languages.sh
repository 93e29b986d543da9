#!/usr/bin/env bash
# R, Octave, Java, Fortran, GSL and Armadillo, as Debian has them. Each keeps its own way with illegal arguments.
# shellcheck source=tests/clients/common.sh
source "$(dirname "$0")/common.sh"

reaches 'dgesv dgecon dgesdd dsyevr dsyrk' "$small_error" Rscript -e '
    set.seed(1); a <- matrix(rnorm(40000), 200)
    stopifnot(all.equal(svd(a)[["d"]]^2, eigen(crossprod(a))[["values"]]))
    stopifnot(all.equal(sum(Re(eigen(a)[["values"]])), sum(diag(a))))
    cat("error", format(max(abs(solve(a, rowSums(a)) - 1)), scientific = TRUE))'
echo 'void dgetrf_(int *, int *, void *, int *, void *, int *); void misuse(int *n) { dgetrf_(n, n, n, n, n, &(int){0}); }' >misuse.c
check "building for R" cc -shared -fPIC misuse.c -o misuse.so -llapack
expect 0 "caught .*'DGETRF' gave error code -1" "$xblas" run Rscript -e '
    dyn.load("misuse.so"); tryCatch(.C("misuse", -1L), error = function(e) cat("caught", conditionMessage(e)))'

reaches 'dgetrf dgecon dgesvd dsyev' "$small_error" octave-cli --norc --eval '
    a = rand(200) + 20 * eye(200); assert(flip(svd(a) .^ 2), eig(transpose(a) * a), -1e-10);
    printf("error %.1e\n", norm(a \ sum(a, 2) - 1, Inf))'
misuse='try; balance([NaN 1; 1 1]); catch e; disp(["caught " e.message]); end'
expect 0 . octave-cli --norc --eval "$misuse"
mv output alone
expect 0 '^caught .*XERBLA' "$xblas" run octave-cli --norc --eval "$misuse"
check "Octave's error differs from: $(cat alone)" cmp alone output

reaches 'dgemm dgesv' "$small_error" java -cp /usr/share/java/jblas.jar "$examples/LinearSystem.java"
cat >Misuse.java <<'END'
public class Misuse {
    public static void main(String[] arguments) {
        org.jblas.NativeBlas.dgetrf(-1, 1, new double[1], 0, 1, new int[1], 0);
    }
}
END
expect 1 'IllegalArgumentException.*DGETRF' "$xblas" run java -cp /usr/share/java/jblas.jar Misuse.java

check "building the Fortran example" gfortran -Wall -Werror "$examples/linear_system.f90" -o fortran -llapack -lblas
reaches dgesv "$small_error" ./fortran

cat >gsl.c <<'END'
#include <gsl/gsl_blas.h>
int main(void) {
    double values[] = {1, 2, 3, 4}, product[4];
    gsl_matrix_view a = gsl_matrix_view_array(values, 2, 2), c = gsl_matrix_view_array(product, 2, 2);
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, &a.matrix, &a.matrix, 0, &c.matrix);
    printf("%g %g %g %g\n", product[0], product[1], product[2], product[3]);
}
END
check "building with GSL" cc gsl.c -o gsl -lgsl -lgslcblas -lm
reaches dgemm '^5 11 11 25$' ./gsl

cat >armadillo.cpp <<'END'
#include <armadillo>
int main() {
    arma::mat a = arma::randu(100, 100) + 20 * arma::eye(100, 100);
    std::cout << "error " << std::scientific << arma::norm(arma::solve(a * a, arma::sum(a * a, 1)) - 1) << "\n";
}
END
check "building with Armadillo" c++ armadillo.cpp -o armadillo -larmadillo
reaches 'dgemm dgetrf' "$small_error" ./armadillo
finish
