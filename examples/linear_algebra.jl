# Julia's linear algebra on xblas. Start it with `xblas run julia`, or give it the path of libxblas.so.
using LinearAlgebra

isempty(ARGS) || BLAS.lbt_forward(ARGS[1])
println(BLAS.get_config())

n = 500
A = randn(n, n) + n * I
x = A \ (A * ones(n))
F = svd(A)
println("error ", max(norm(x .- 1, Inf), norm(F.U * Diagonal(F.S) * F.Vt - A) / norm(A)))
