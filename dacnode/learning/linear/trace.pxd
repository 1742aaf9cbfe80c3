cimport cython

@cython.final
cdef class Trace:
    cdef double negligible
    cdef readonly Py_ssize_t count
    cdef int[::1] index, place
    cdef double[::1] value

    @cython.locals(place=Py_ssize_t)
    cdef double add(self, Py_ssize_t parameter, double amount) noexcept
    @cython.locals(kept=Py_ssize_t)
    cdef void fade(self, double factor) noexcept

@cython.final
cdef class Traces:
    cdef Trace critic, actor, emphasis_gradient
    cdef readonly double follow_on, emphasis, ratio, discount
