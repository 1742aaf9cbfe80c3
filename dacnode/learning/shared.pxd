cimport cython

cdef double _ROUNDING

@cython.final
cdef class SharedVector:
    cdef readonly object values
    cdef readonly Py_ssize_t brief_size, whole_size
    cdef readonly long long mixes, adoptions
    cdef double[::1] _values
    cdef double[:, ::1] _limits
    cdef Py_ssize_t _policy_size
    cdef double _policy_unit

    @cython.locals(start=Py_ssize_t, end=Py_ssize_t)
    cpdef bint admits(self, const double[::1] values) noexcept
    @cython.locals(own_brief=double, own_rest=double, weight=double)
    cpdef void mix(self, list terms, double factor)
    @cython.locals(largest=double)
    cpdef double distance(self, const double[::1] values) noexcept
    @cython.locals(own=double[::1])
    cdef void _blend(
        self, const double[::1] values, double weight, double own_brief, double own_rest,
    ) noexcept

@cython.locals(outside=double)
cpdef bint within(const double[::1] values, Py_ssize_t start, Py_ssize_t end, double low, double high) noexcept
