cimport cython
from libc cimport math

cdef double _MOMENTUM, _MEMORY, _TINY

@cython.final
cdef class Adam:
    cdef float[::1] _weights, _gradient, _squares, _momenta

    @cython.locals(
        fresh=float, fresh_square=float, tiny=float, stride=float, slope=float, momentum=float,
        square=float, root=float,
    )
    cpdef void step(self, double size, float gain) noexcept

@cython.final
cdef class Trailing:
    cdef readonly object weights
    cdef float[::1] _leading, _trailing

    cpdef void follow(self, float share) noexcept

@cython.final
cdef class Reconciler:
    cdef float[::1] _working, _agreed
    cdef double[::1] _shared
    cdef Py_ssize_t _first_positive

    @cython.locals(change=float)
    cpdef void merge(self) noexcept
    cpdef void take(self) noexcept
