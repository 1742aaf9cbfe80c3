cimport cython

cdef double _SHARE

@cython.final
cdef class Offset:
    cdef double[::1] _mean
    cdef readonly double largest, weights, potentials, tension

    cpdef void clear(self)
    @cython.locals(
        first=Py_ssize_t, largest=double, weights=double, potentials=double, tension=double,
        difference=double,
    )
    cpdef void follow(self, const double[::1] values, const double[::1] own, Py_ssize_t count)
