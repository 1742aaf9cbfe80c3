cimport cython
from libc cimport math

cdef double _FIRST_SIZE, _WIDEST_LOG, _SIZE_WEIGHT, _STEEPEST, _TYPICAL_SHARE

@cython.final
cdef class Precision:
    cdef readonly double typical, size_slope, bias
    cdef public double tolerance
    cdef double _drift, _errors

    @cython.locals(size=double)
    cpdef double weigh(self, double error, double output) noexcept
    cpdef void follow(self) noexcept
