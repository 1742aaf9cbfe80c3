cimport cython
from libc cimport math

@cython.final
cdef class Gibbs:
    cdef readonly double[::1] parameters, chances
    cdef readonly Py_ssize_t actions, actor_width, critic_width, offset_at
    cdef double sharpness
    cdef readonly int[:, :, ::1] actor_index
    cdef readonly double[:, :, ::1] actor_value
    cdef readonly int[:, ::1] critic_index
    cdef readonly double[:, ::1] critic_value
    cdef readonly unsigned char[::1] forbidden

    @cython.locals(total=double)
    cpdef double value(self, Py_ssize_t row) noexcept
    @cython.locals(best=double, logit=double, total=double)
    cpdef void evaluate(self, Py_ssize_t row) noexcept
    @cython.locals(out=double[:, ::1])
    cpdef object table(self, const unsigned char[:, ::1] forbidden)
