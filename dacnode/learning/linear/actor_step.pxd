cimport cython

cdef double _MAX_SCALE, _FADED, _SHARE, _SURPRISE
cdef long long _EARLY_TURNS, _EARLY_EPOCH, _LATE_EPOCH, _MIXING_TURNS, _TURNS_BETWEEN_COPIES
cdef long long _EPOCHS_SO_FAR

cpdef bint scales_travel(long long turn) noexcept

@cython.final
cdef class ActorStep:
    cdef double[::1] weights, gradient, published, agreed, gathered, scale
    cdef Py_ssize_t count, actions
    cdef double bound
    cdef long long rounds, epoch, read_at, publish_at

    cpdef void take(self, double gain, double size, long long turn)
    @cython.locals(own=double, agreed=double)
    cdef inline double _scale(self, Py_ssize_t k, double slope) noexcept
    @cython.locals(smallest=double, second=double, low=double, high=double, shift=double)
    cdef inline void _step_state(self, Py_ssize_t first, double gain, double size) noexcept
    cdef void _publish(self, long long turn) noexcept
