cimport cython

@cython.final
cdef class Vectors:
    cdef double[::1] parameters

    cpdef void project(self, Py_ssize_t start, Py_ssize_t count, double bound) noexcept
    cpdef void scale(self, Py_ssize_t count, double factor) noexcept
    cpdef void add(self, const double[::1] values, double factor) noexcept
    @cython.locals(largest=double)
    cpdef double distance(self, const double[::1] values, Py_ssize_t count) noexcept

@cython.locals(inside=Py_ssize_t)
cpdef bint within(const double[::1] values, Py_ssize_t start, Py_ssize_t end, double low, double high) noexcept
