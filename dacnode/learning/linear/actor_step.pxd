cimport cython

cdef double _MOST_STEPS, _SLOWEST, _FADED, _OUTDATED, _QUICK, _LEAST_SIZE

@cython.final
cdef class ActorStep:
    cdef double[::1] weights, gradient, inflow, refused, _gathered, _units, _gains
    cdef readonly double[::1] scales, pending
    cdef Py_ssize_t _actions
    cdef double _bound
    cdef long long _rounds
    cdef public long long measured

    @cython.locals(slope=double, flow=double)
    cpdef void gather(self, double gain) noexcept
    cpdef void discard(self) noexcept
    @cython.locals(share=double, per_round=double, size=double, outdated=bint, scale=double)
    cpdef void rescale(self) noexcept
    @cython.locals(bound=double, most=double, per_size=double, due=double, steps=double, unit=double, room=double)
    cpdef void take(self, double size, double drain) noexcept
    @cython.locals(smallest=double, second=double, low=double, high=double, scale=double)
    cdef inline void _level_state(self, Py_ssize_t first) noexcept
