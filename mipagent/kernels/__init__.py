"""Loops over nonzeros, compiled by Numba once per installation and called without it."""
