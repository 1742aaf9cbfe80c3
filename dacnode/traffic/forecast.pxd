cimport cython

cdef Py_ssize_t _MOST_USERS, _BINS, _HOLDS
cdef double _NEVER, _HEADWAY, _YIELDING_HEADWAY, _BLOCKED_HEADWAY, _START, _YELLOW_USED
cdef double _STOP_COST, _FULL_STOP, _ONCOMING_WITHIN, _BIN, _HORIZON, _LEFT_OVER

@cython.final
cdef class Forecast:
    cdef public Py_ssize_t count
    cdef readonly Py_ssize_t[::1] link, queue, behind, needs
    cdef readonly double[::1] ready, people, size, pace, room
    cdef Py_ssize_t[:, ::1] _rights
    cdef unsigned char[:, ::1] _yields
    cdef double[:, :, ::1] _waits
    cdef double[:, ::1] _least
    cdef double[::1] _left, _leaves, _free_at, _next_at, _oncoming, _passed, _served
    cdef double _best_end

    @cython.locals(best=double, longer=double, least=double)
    cpdef double delay(self, Py_ssize_t current, Py_ssize_t green, double interval) noexcept
    @cython.locals(now=double, best=double, least=double, total=double, wait=double, other=Py_ssize_t)
    cdef double _play(self, Py_ssize_t current, Py_ssize_t green, double until) noexcept
    @cython.locals(time=double, headway=double, oncoming=double)
    cdef void _project(self, Py_ssize_t current, Py_ssize_t green, double now) noexcept
    @cython.locals(most=double)
    cdef inline double _most_oncoming(self, Py_ssize_t link) noexcept
    @cython.locals(waiting=Py_ssize_t)
    cdef Py_ssize_t _commit(self, double until) noexcept
    @cython.locals(last=Py_ssize_t, slot=Py_ssize_t, late=double, total=double, best=double)
    cdef double _best_rate(self, double now, double least) noexcept
