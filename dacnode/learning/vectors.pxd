cimport cython

cdef double _ROUNDING

@cython.final
cdef class Vectors:
    cdef double[::1] parameters
    cdef readonly Py_ssize_t actor_end, brief_size, whole_size, private_start, private_end
    cdef double bound, largest, largest_scale

    @cython.locals(values=double[::1], largest=double)
    cpdef bint finite(self) noexcept
    @cython.locals(bound=double, largest=double)
    cpdef bint admits(self, const double[::1] values) noexcept
    cpdef void project(self) noexcept
    @cython.locals(parameters=double[::1])
    cpdef void blend(
        self, const double[::1] values, double factor, double own_brief, double own_scales,
    ) noexcept
    @cython.locals(largest=double)
    cpdef double distance(self, const double[::1] values) noexcept

@cython.locals(outside=double)
cpdef bint within(const double[::1] values, Py_ssize_t start, Py_ssize_t end, double low, double high) noexcept
cdef void _clip(double[::1] values, Py_ssize_t start, Py_ssize_t end, double bound) noexcept
