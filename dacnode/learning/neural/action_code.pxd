cimport cython

@cython.final
cdef class ActionCode:
    cdef readonly list groups, heads
    cdef readonly Py_ssize_t size, outputs
    cdef readonly object low, high, middle, reach
    cdef double[::1] _low, _high, _middle, _reach, _values
    cdef object _action
    cdef bint _single

    @cython.locals(k=Py_ssize_t, head=Py_ssize_t, value=double)
    cpdef void encode(self, action, double[::1] code)
    @cython.locals(value=double)
    cpdef object decode(self, double[::1] code)
