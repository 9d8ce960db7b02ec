# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
# cython: initializedcheck=False
"""The 36 features from the plain Levenshtein table, on word numbers that were made beforehand."""

import numpy as np

from libc.math cimport exp


cdef inline void credit(double* row, int method, int run, double* weights) noexcept nogil:
    cdef int history, weighting
    for history in range(min(run, 4)):
        for weighting in range(3):
            row[history * 9 + weighting * 3 + method] += weights[weighting]


cdef inline int run_length(const int* t, int i, const int* other, int j) noexcept nogil:
    """How many words match, back from here. Two starts of a sentence match for ever."""
    cdef int run = 0
    while run < 4 and i >= 0 and j >= 0 and t[i] == other[j]:
        run, i, j = run + 1, i - 1, j - 1
    return 4 if i < 0 and j < 0 else run


def features(const int[::1] words, const long[::1] starts, const double[::1] scores):
    """Hypothesis k is `words[starts[k]:starts[k + 1]]`, and the first is judged."""
    cdef int n = starts[1], m, i, j, k, best, stride = n + 1
    cdef double[:, ::1] out = np.zeros((n, 36))
    cdef int[::1] cost = np.empty(stride * (np.diff(starts).max() + 1), np.intc)
    cdef int[::1] longest = np.empty(n, np.intc)
    cdef const int* t = &words[0]
    cdef const int* other
    cdef int* row
    cdef double weights[3]
    cdef double[::1] totals = np.zeros(3)
    for k in range(scores.shape[0]):
        other, m = t + starts[k], starts[k + 1] - starts[k]
        weights[0], weights[1], weights[2] = exp(scores[k] - scores[0]), 1.0 / (k + 1), 1.0
        for i in range(3):
            totals[i] += weights[i]
        for i in range(n + 1):
            cost[i] = i
        longest[:] = 0
        for j in range(m):
            row = &cost[(j + 1) * stride]
            row[0] = j + 1
            for i in range(n):
                if t[i] == other[j]:
                    row[i + 1] = row[i - stride]
                    longest[i] = max(longest[i], run_length(t, i, other, j))
                else:
                    row[i + 1] = 1 + min(row[i - stride], row[i + 1 - stride], row[i])
        for i in range(n):
            credit(&out[i, 0], 2, longest[i], weights)
            if i < m:
                credit(&out[i, 0], 1, run_length(t, i, other, i), weights)
        i, j = n, m
        while i and j:
            best = cost[j * stride + i]
            if best == cost[(j - 1) * stride + i - 1] + (t[i - 1] != other[j - 1]):
                i, j = i - 1, j - 1
                credit(&out[i, 0], 0, run_length(t, i, other, j), weights)
            elif best == cost[j * stride + i - 1] + 1:
                i -= 1
            else:
                j -= 1
    return np.asarray(out) / np.tile(np.repeat(totals, 3), 4)
