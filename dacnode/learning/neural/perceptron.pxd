cimport cython
from libc cimport math

cdef object _dot
cdef double _EPSILON

@cython.final
cdef class Activation:
    cdef readonly object input, output, slope
    cdef float[:, ::1] _normalised, _output, _slope
    cdef float[::1] _means, _gains, _overlaps

    @cython.locals(share=float, zero=float, one=float, epsilon=float, a=float, b=float, c=float, d=float, i=Py_ssize_t)
    cdef void forward(self) noexcept
    @cython.locals(share=float, zero=float, value=float, passed=float)
    cdef void backward(self) noexcept

@cython.final
cdef class Perceptron:
    cdef readonly object layers, gradient, layer_gradients, input, output, output_slope, first_slope
    cdef Activation _lower, _upper
    cdef list _forwards, _backwards, _to_weights

    cpdef void forward(self)
    cpdef void backward(self)
    cpdef void differentiate(self)
