cimport cython

from dacnode.learning.linear.centring cimport Centring
from dacnode.learning.linear.gibbs cimport Gibbs
from dacnode.learning.randomness cimport RandomNumbers
from dacnode.learning.linear.trace cimport Lane
from dacnode.learning.linear.update cimport Update

cdef int _NO_ACTION
cdef double _SMOOTHING

@cython.final
cdef class Experience:
    cdef Update update
    cdef Gibbs gibbs
    cdef Centring centring
    cdef readonly RandomNumbers stream
    cdef readonly Lane live, replayed
    cdef double[:, ::1] behavior, outcomes
    cdef double[::1] discounts, behavior_chances
    cdef double exploration
    cdef readonly double probability
    cdef int[::1] rows, taken
    cdef unsigned char[::1] firsts
    cdef long long[::1] beginnings
    cdef long long wrap, head, cursor, oldest_beginning, begun
    cdef public long long steps, episodes, episode_steps
    cdef public double episode_reward, mean_length, mean_return, mean_squared_error
    cdef public double start_value, visited_value

    cpdef Py_ssize_t next_slot(self) noexcept
    cpdef void begin(self, Py_ssize_t row, bint first) noexcept
    cpdef void end(self) noexcept
    cpdef void evaluate(self) noexcept
    @cython.locals(allowed=int, chosen=Py_ssize_t, total=double, left=double, chance=double)
    cpdef Py_ssize_t choose(self) noexcept
    cpdef double discount_at(self, Py_ssize_t row) noexcept
    cpdef void learn(
        self, Py_ssize_t action, double probability, double reward, double discount,
        Py_ssize_t next_row,
    ) noexcept
    cpdef void replay(self, long long count) noexcept
    @cython.locals(choice=cython.longlong)
    cdef void _rewind(self, long long oldest) noexcept
    cdef void _push(self, Py_ssize_t row, bint first) noexcept
    cdef double _step(self, Lane lane, long long position) noexcept
