cimport cython
from libc cimport math

from dacnode.learning.neural.memory cimport Memory
from dacnode.learning.neural.perceptron cimport Perceptron
from dacnode.learning.neural.precision cimport Precision
from dacnode.learning.randomness cimport RandomNumbers

cdef double _WIDEST, _PLAUSIBLE, _LOG_GAUSSIAN

@cython.final
cdef class ContinuousLosses:
    cdef RandomNumbers _random
    cdef Memory _memory
    cdef Perceptron _actor, _later_actor, _critic, _target
    cdef Py_ssize_t _size
    cdef float[:, ::1] _gaussians, _gaussian_slopes, _later_gaussians, _actions, _later_actions
    cdef float[:, ::1] _values, _value_slopes, _later_values, _action_slopes
    cdef double[:, ::1] _noise
    cdef tuple _to_actions
    cdef readonly Precision precision

    cpdef void evaluate_later(self, double[::1] out)
    @cython.locals(error=double, total=double)
    cpdef double differentiate_critic(self, double[::1] targets)
    @cython.locals(entropy=double, distance=double, spread=double, action=double, slope=double, softness=double)
    cpdef double differentiate_actor(self, double temperature)

cpdef double spread_of(double output) noexcept
cpdef double squash(double value) noexcept
