# A project that knows nothing of xblas, and asks for BLAS and LAPACK in the usual ways.
project('unedited', 'c')

executable('by_lapack', 'solve.c', dependencies: [dependency('lapack'), dependency('blas')], install: true)
executable('by_openblas', 'solve.c', dependencies: dependency('openblas', version: '>=0.3'))

cc = meson.get_compiler('c')
executable('by_find_library', 'solve.c', dependencies: [cc.find_library('lapack'), cc.find_library('blas')])
