cimport cython

from dacnode.learning.learner cimport Learner
from dacnode.learning.randomness cimport RandomNumbers

cdef double _USUAL

@cython.final
cdef class Sampler:
    cdef RandomNumbers random
    cdef Py_ssize_t actions
    cdef list masks
    cdef Py_ssize_t[::1] first_outcome
    cdef double[::1] probability, rewards, start_ladder
    cdef int[::1] next_state, start_states
    cdef unsigned char[::1] terminates, stops
    cdef long long time_limit, age
    cdef readonly Py_ssize_t state
    cdef readonly double reward
    cdef readonly bint terminated, over

    @cython.locals(low=Py_ssize_t, high=Py_ssize_t, middle=Py_ssize_t)
    cpdef void reset(self) noexcept
    @cython.locals(left=double, outcome=Py_ssize_t)
    cpdef void step(self, Py_ssize_t action) noexcept
    cpdef void run(self, Learner learner, long long count)
    cdef bytes _forbidden(self)
