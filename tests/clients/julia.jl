# Routines that xblas owns and some that it does not, after `xblas run` or after lbt_forward.
# usage: julia.jl [LIBRARY [clear]]
using LinearAlgebra

isempty(ARGS) || BLAS.lbt_forward(ARGS[1]; clear = length(ARGS) > 1)
config = BLAS.get_config()
@assert any(library -> library.interface == :ilp64 && occursin("libxblas", library.libname), config.loaded_libs)

# Every routine of Julia's own OpenBLAS still has a target.
openblas = Libc.Libdl.dlopen(LinearAlgebra.OpenBLAS_jll.libopenblas_path)
for name in config.exported_symbols
    Libc.Libdl.dlsym(openblas, name * "64_"; throw_error = false) === nothing && continue
    @assert BLAS.lbt_get_forward(name, :ilp64) ∉ (C_NULL, BLAS.lbt_get_default_func()) name
end

n = 40
A = [sin(i * j + i) + 8 * (i == j) for i in 1:n, j in 1:n]
x = ones(n)
@assert A * A ≈ [sum(A[i, k] * A[k, j] for k in 1:n) for i in 1:n, j in 1:n]
@assert A \ (A * x) ≈ x
@assert svdvals(A) .^ 2 ≈ reverse(eigvals(Symmetric(A' * A)))
@assert dot([1 + 2.0im, 3], [1.0im, 2]) == 8 + im
pencil = schur(A, A + I)
@assert pencil.Q * pencil.S * pencil.Z' ≈ A

# Packages that were built for 32-bit integers get xblas too.
if !isempty(ARGS)
    @assert ccall((:dlapy3_, BLAS.libblastrampoline), Float64, (Ref{Float64}, Ref{Float64}, Ref{Float64}), 2, 3, 6) ≈ 7
end

xblas = Libc.Libdl.dlopen(first(filter(contains("libxblas.so"), Libc.Libdl.dllist())))
threads() = ccall(Libc.Libdl.dlsym(xblas, :xblas_get_num_threads), Cint, ())
at_first = threads()
@assert BLAS.get_num_threads() == at_first
for count in (5, 1)
    BLAS.set_num_threads(count)
    @assert threads() == count && BLAS.get_num_threads() == count
end
println("ok on ", at_first, " threads")
