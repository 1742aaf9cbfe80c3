cimport cython
from libc cimport math

from dacnode.learning.neural.memory cimport Memory
from dacnode.learning.neural.perceptron cimport Perceptron
from dacnode.learning.neural.precision cimport Precision

cdef double _PLAUSIBLE

@cython.final
cdef class DiscreteLosses:
    cdef int[::1] _ends
    cdef Memory _memory
    cdef Perceptron _actor, _later_actor, _critic, _target
    cdef float[:, ::1] _logits, _logit_slopes, _later_logits, _values, _value_slopes, _later_values
    cdef double[::1] _chances
    cdef readonly Precision precision

    cpdef void evaluate_later(self, double[::1] out)
    @cython.locals(error=double, total=double, taken=Py_ssize_t, last=Py_ssize_t)
    cpdef double differentiate_critic(self, double[::1] targets)
    @cython.locals(gaps=double, expected=double, highest=double, total=double, allowed=int, slope=double, taken=Py_ssize_t, on_policy=bint)
    cpdef double differentiate_actor(self, double temperature)
    @cython.locals(total=double)
    cdef inline double _advantage(self, float[:, ::1] values, Py_ssize_t j, Py_ssize_t first, Py_ssize_t end, Py_ssize_t option) noexcept

@cython.locals(best=Py_ssize_t, total=double, masked=bint)
cpdef Py_ssize_t softmax(
    float[:, ::1] logits, Py_ssize_t column, Py_ssize_t first, Py_ssize_t end,
    unsigned char[:, ::1] forbidden, Py_ssize_t slot, double[::1] chances,
) noexcept
