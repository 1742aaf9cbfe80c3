cimport cython
from libc cimport math

cdef double _STANDING, _ACCELERATION, _FLOW_MEMORY, _NOTICE_SHARE, _SETTLED, _AT_THE_LINE
cdef double _DOUBLING_WAIT, _DOUBLING_SPILL, _SPILL_MEMORY, _CRAWLING, _MOST_URGENT

@cython.final
cdef class History:
    cdef readonly double lost, watched
    cdef readonly double[::1] vehicles, people, notice, urgency
    cdef readonly unsigned char[::1] stalled, wedged
    cdef unsigned char[::1] _inside
    cdef unsigned char[:, ::1] _foes
    cdef Py_ssize_t[:, ::1] _rights
    cdef Py_ssize_t[::1] _approach
    cdef double[::1] _spill, _reach, _storage
    cdef object _lights
    cdef dict _known
    cdef double _followed_at, _loss_rate

    @cython.locals(
        green=Py_ssize_t, link=Py_ssize_t, settled=bint, before=dict, distance=double,
        speed=double, top_speed=double, people=double, rate=double, charged=double,
        owed=double, waited=double, urgency=double,
    )
    cpdef void follow(self, list users, double now)
    @cython.locals(link=Py_ssize_t, distance=double, speed=double, share=double)
    cdef void _measure_spill(self, list users, double seconds)
    cdef void _arrive(self, Py_ssize_t link, double people, double notice) noexcept
    cdef void _find_wedged(self, Py_ssize_t green, bint settled) noexcept

cpdef double time_to_line(double distance, double speed, double top_speed) noexcept
