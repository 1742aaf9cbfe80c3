cimport cython

from dacnode.learning.progress cimport Progress

cdef double _EARLY, _NEVER
cdef long long _SLICE

@cython.final
cdef class Pacing:
    cdef readonly object source
    cdef readonly bint paced, finished, idle, slow
    cdef public double earlier_seconds
    cdef Progress _progress
    cdef object _log
    cdef double _rate, _began, _mark, _stepped_at, _gap, _most_seconds, _idle_after, _catch_up
    cdef long long _seen_steps, _most_steps

    cpdef void open_round(self, double now) noexcept
    @cython.locals(count=cython.longlong, due=double)
    cpdef void run(self, double now, long long wanted, long long most)
    cpdef double due_at(self, long long steps, double now) noexcept
    cpdef double ends_at(self) noexcept
    cdef void _step(self, long long count)
    @cython.locals(quiet=double)
    cdef void _watch(self, double now)
    cpdef bint has_all_steps(self) noexcept
