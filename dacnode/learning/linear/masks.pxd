cimport cython

@cython.final
cdef class StateActions:
    cdef readonly unsigned char[:, ::1] offered, untried

    cpdef void offer(self, Py_ssize_t state, bytes forbidden) noexcept
