cimport cython

cdef Py_ssize_t _REWARD, _LAST_REWARD, _FIRST_READING
cdef Py_ssize_t _SIZE, _SEEN, _COUNT, _BEGAN, _LATEST, _OUTLIERS, _PEAK, _LEAST_PEAK, _EARLIER, _HIGH_AT
cdef Py_ssize_t _MEAN, _RISEN, _RISEN_AT, _COLUMNS
cdef double _OUTLYING, _RAREST, _UNJUDGED, _OCCASIONS, _OCCASION_STEPS, _DENSE
cdef double _LEAST_OUTLYING, _UNUSUAL, _SMOOTHING
cdef long long _FORGOTTEN_AFTER, _WARY_STEPS

@cython.final
cdef class OutlierScreen:
    cdef double[:, ::1] _table
    cdef long long[::1] _count
    cdef object _warn
    cdef bint _sound_start
    cdef long long _outlier_at, _wary_until

    cpdef void begin(self, observation, long long step)
    @cython.locals(sound=bint)
    cpdef bint admits(self, double reward, bint terminates, observation, long long step) except -1
    @cython.locals(size=double, seen=double, first=bint)
    cdef bint _admits_reward(self, double reward, bint terminates, long long step) except -1
    @cython.locals(admitted=bint, row=Py_ssize_t, readings=double[::1], value=double)
    cdef bint _admits_readings(self, observation, long long step) except -1
    @cython.locals(magnitude=double, limit=double, share=double)
    cdef bint _admits(self, Py_ssize_t row, double value, double size, double seen, long long step) except -1
    @cython.locals(dense=bint)
    cdef bint _is_real(self, Py_ssize_t row, double magnitude, double size, double seen, long long step) noexcept
    cdef void _watch_level(self, Py_ssize_t row, double magnitude, long long step) noexcept
