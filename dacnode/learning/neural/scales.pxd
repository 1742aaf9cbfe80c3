cimport cython
from libc cimport math

cdef double _LINEAR, _RESOLUTION

@cython.final
cdef class InputScale:
    cdef public object centres, spreads
    cdef float[::1] _centres, _spreads

    @cython.locals(centre=double, spread=double)
    cdef double _gain(self, Py_ssize_t i) noexcept
    @cython.locals(centre=double, gain=double, value=double)
    cpdef void standardise(self, float[:, ::1] readings, int[::1] slots, float[:, ::1] out) noexcept

@cython.final
cdef class ValueScale:
    cdef float[::1] _moments
    cdef float[:, ::1] _last_layer
    cdef double _earlier_mean, _earlier_spread

    @cython.locals(mean=double, spread=double, total=double, squares=double, offset=double, variance=double)
    cpdef double follow(self, double[::1] targets, double share) noexcept
    @cython.locals(mean=double, spread=double)
    cpdef void from_rewards_unit(self, bint mean_counts) noexcept
    cdef void _multiply(self, double factor) noexcept
