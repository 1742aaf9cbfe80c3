cimport cython
from libc cimport math

cdef double _FEWEST_BLOCKS, _RECENT, _SLOWEST, _DEVIATIONS
cdef Py_ssize_t _STEPS, _SUM, _SQUARES, _SEEN, _MEAN, _VARIANCE, _LOW

@cython.final
cdef class FallDetector:
    cdef readonly object table
    cdef double[:, ::1] _table
    cdef double[::1] _lengths

    cdef inline long long add(self, double value) noexcept
    @cython.locals(surprise=double, deviation=double, share=double, spread=double, scatter=double)
    cdef bint _close_block(self, Py_ssize_t row) noexcept

@cython.final
cdef class ChangeDetector:
    cdef FallDetector _rewards, _regrets, _endings
    cdef double _going_on

    @cython.locals(loss=double, since=cython.longlong)
    cpdef long long add(self, double reward, bint ends, double regret) noexcept
