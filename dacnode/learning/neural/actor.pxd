cimport cython

from dacnode.learning.neural.action_code cimport ActionCode
from dacnode.learning.neural.continuous cimport spread_of, squash
from dacnode.learning.neural.discrete cimport softmax
from dacnode.learning.neural.perceptron cimport Perceptron
from dacnode.learning.neural.scales cimport InputScale
from dacnode.learning.randomness cimport RandomNumbers

@cython.final
cdef class NeuralActor:
    cdef readonly ActionCode code
    cdef readonly InputScale scale
    cdef readonly object private, layers, polarity
    cdef readonly float[::1] reading
    cdef readonly float[:] standardised
    cdef readonly double[::1] chosen
    cdef Perceptron _network
    cdef bint _numbered
    cdef Py_ssize_t _inputs
    cdef float[:, ::1] _input, _output, _readings
    cdef unsigned char[:, ::1] _forbidden
    cdef int[::1] _slots, _ends, _likeliest
    cdef double[::1] _chances, _wired, _polarity

    @cython.locals(state=Py_ssize_t, numbers=double[::1])
    cpdef void see(self, observation, bytes forbidden)
    cpdef void look(self)
    @cython.locals(mean=double, option=Py_ssize_t)
    cpdef void choose(self, RandomNumbers random)
    @cython.locals(chance=double, option=Py_ssize_t)
    cpdef double chance(self)
    cpdef object action(self)
    cpdef void adopt(self, action)
    cpdef object act(self, observation, bytes forbidden, RandomNumbers random)
    @cython.locals(left=double)
    cdef Py_ssize_t _draw(self, Py_ssize_t head, RandomNumbers random) noexcept
