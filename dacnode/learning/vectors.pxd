cimport cython

cdef double _FADED, _MAX_SCALE

@cython.final
cdef class Vectors:
    cdef double[::1] parameters, gradient

    @cython.locals(scale=double, slope=double)
    cpdef void ascend(
        self, Py_ssize_t start, Py_ssize_t count, Py_ssize_t scales, double gain, double step,
        double memory,
    )
    cpdef void project(self, Py_ssize_t start, Py_ssize_t count, double bound) noexcept
    cpdef void clear_gradient(self, Py_ssize_t start, Py_ssize_t count) noexcept
    cpdef void scale(self, Py_ssize_t count, double factor) noexcept
    cpdef void add(self, const double[::1] values, double factor) noexcept
    @cython.locals(largest=double)
    cpdef double distance(self, const double[::1] values, Py_ssize_t count) noexcept

@cython.locals(inside=Py_ssize_t)
cpdef bint within(const double[::1] values, Py_ssize_t start, Py_ssize_t end, double low, double high) noexcept
