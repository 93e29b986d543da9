! Solves a system with LAPACK. Relink it, or run it as it is:
!
!   gfortran linear_system.f90 -o system -llapack -lblas && xblas run --profile ./system
program linear_system
    implicit none
    external :: dgesv
    integer, parameter :: n = 500
    double precision, allocatable :: a(:, :)
    double precision :: x(n)
    integer :: pivots(n), info, i

    allocate (a(n, n))
    call random_number(a)
    do i = 1, n
        a(i, i) = a(i, i) + n
    end do
    x = sum(a, dim=2)
    call dgesv(n, 1, a, n, pivots, x, n, info)
    if (info /= 0) error stop 'the matrix is singular'
    print '(a, es7.1)', 'solution error ', maxval(abs(x - 1))
end program linear_system
