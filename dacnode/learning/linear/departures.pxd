cimport cython
from libc cimport math

from dacnode.learning.linear.gibbs cimport Gibbs
from dacnode.learning.randomness cimport RandomNumbers

cdef double _FEWEST_TRIES, _STANDARD_ERRORS, _FEWEST_DEPARTURES, _SLOWEST
cdef double _FIRST_SHARE, _HALVED_AFTER, _LEAST_SHARE

@cython.final
cdef class Departures:
    cdef readonly object evidence
    cdef readonly double probability
    cdef Gibbs _gibbs
    cdef bint _tabular
    cdef double _most, _lead
    cdef Py_ssize_t _advice
    cdef int[:, :, ::1] _index
    cdef double[::1] _tries, _weights, _sums, _squares, _advised, _logits
    cdef unsigned char[::1] _earned

    @cython.locals(tries=double, usual=double, share=double, chosen=Py_ssize_t)
    cpdef Py_ssize_t choose(self, Py_ssize_t row, Py_ssize_t advice, double boldness, RandomNumbers random) except -1
    @cython.locals(tries=double, kept=double, at=Py_ssize_t)
    cpdef void count(self, Py_ssize_t row, Py_ssize_t action, double outcome)
    @cython.locals(chosen=Py_ssize_t, allowed=bint)
    cdef Py_ssize_t _restrain(self, Py_ssize_t row, Py_ssize_t advice, unsigned char[::1] forbidden) except -1
    @cython.locals(at=Py_ssize_t, each=Py_ssize_t, sign=double, square=double, shortfall=double)
    cdef void _put_behind(self, Py_ssize_t row, Py_ssize_t action, Py_ssize_t chosen)
    @cython.locals(total=double)
    cdef double _logit(self, Py_ssize_t row, Py_ssize_t action) noexcept
    @cython.locals(total=double)
    cdef double _mean_tries(self, Py_ssize_t row, Py_ssize_t action) noexcept
    cdef bint _has_earned(self, Py_ssize_t row, Py_ssize_t action, Py_ssize_t advice) noexcept
    cdef double _weight(self, Py_ssize_t at) noexcept
    cdef double _mean(self, Py_ssize_t at) noexcept
    cdef double _variance(self, Py_ssize_t at) noexcept
