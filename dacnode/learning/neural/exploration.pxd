cimport cython
from libc cimport math

from dacnode.learning.neural.actor cimport NeuralActor
from dacnode.learning.randomness cimport RandomNumbers

cdef double _FEEDBACK

@cython.final
cdef class Explorer:
    cdef NeuralActor _actor
    cdef RandomNumbers _random
    cdef object _behavior
    cdef int[::1] _ends
    cdef double[::1] _constants, _slopes
    cdef Py_ssize_t _steps_left, _input
    cdef double _options, _own_chance, _policy_share, _longest, _chance_to_begin

    cpdef void plan(self, double share, double longest)
    cpdef void interrupt(self) noexcept
    cpdef double chance(self, double under_policy) noexcept
    @cython.locals(options=double)
    cpdef bint step(self, observation, bytes forbidden) except -1
    cdef void _begin_burst(self)
    @cython.locals(reading=double, highest=double, score=double)
    cdef void _follow_rule(self, bytes forbidden)
