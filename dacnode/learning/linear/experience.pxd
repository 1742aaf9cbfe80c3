cimport cython

from dacnode.learning.linear.gibbs cimport Gibbs
from dacnode.learning.linear.masks cimport StateActions
from dacnode.learning.linear.trace cimport Traces
from dacnode.learning.linear.update cimport Update
from dacnode.learning.randomness cimport RandomNumbers

cdef int _NO_ACTION

@cython.final
cdef class Experience:
    cdef Update update
    cdef Gibbs gibbs
    cdef StateActions state_actions
    cdef RandomNumbers random
    cdef readonly Traces live, replayed
    cdef double[:, ::1] behavior
    cdef double[::1] behavior_chances
    cdef double exploration
    cdef public bint hides_untried
    cdef readonly double probability
    cdef readonly double[:, ::1] outcomes
    cdef readonly int[::1] rows, taken
    cdef readonly unsigned char[::1] firsts, masked
    cdef readonly unsigned char[:, ::1] masks
    cdef readonly long long[::1] beginnings
    cdef readonly long long wrap
    cdef public long long head, oldest, begun
    cdef long long cursor, oldest_beginning

    cpdef Py_ssize_t next_slot(self) noexcept
    cpdef Py_ssize_t newest_row(self) noexcept
    cpdef void begin(self, Py_ssize_t row, bytes forbidden, bint first) noexcept
    cpdef void evaluate(self) noexcept
    @cython.locals(allowed=int, chosen=Py_ssize_t, total=double, left=double, chance=double)
    cpdef Py_ssize_t choose(self) noexcept
    cpdef double learn(
        self, Py_ssize_t action, double probability, double reward, double discount,
        Py_ssize_t next_row, bytes forbidden,
    ) noexcept
    cpdef void replay(self, long long count) noexcept
    @cython.locals(first=cython.longlong, position=cython.longlong, slot=Py_ssize_t, gibbs=Gibbs)
    cpdef object review(self, long long count)
    @cython.locals(tried=int)
    cdef void _evaluate(self, Py_ssize_t slot, bint hide_untried) noexcept
    @cython.locals(choice=cython.longlong)
    cdef void _rewind(self, long long oldest) noexcept
    cdef void _push(self, Py_ssize_t row, bytes forbidden, bint first) noexcept
    cdef double _step(self, Traces traces, long long position) noexcept
