"""Compiled kernels: arrays in, arrays out, no statistics.

The lasso solver and the homotopy both minimise b'Gb/2 - c'b + penalty, where G = X'X/n is the
`gram` matrix and c = X'y/n holds the `correlations`. The `gradient` is c - Gb. Column j is
penalised by `alpha` times `weights[j]`, so an infinite weight keeps it out.

Kernels are written as loops, which numba compiles much sooner than array expressions.
"""
