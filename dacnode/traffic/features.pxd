cimport cython
from libc cimport math

from dacnode.traffic.forecast cimport Forecast
from dacnode.traffic.history cimport History, time_to_line

cdef Py_ssize_t _HALTED, _NEAR, _FAR, _DISCHARGE, _WAITED, _BEYOND
cdef Py_ssize_t _KEPT_HALTED, _KEPT_NEAR, _KEPT_DISCHARGE, _YIELDING_HALTED, _YIELDING_DISCHARGE
cdef Py_ssize_t _DEMAND, _CURRENT, _SERVED_LOSS, _OTHER_LOSS, _SAVING, _REGRET, _CURRENT_LOAD
cdef double _DEMAND_RANGE, _STANDING, _SOON, _LATER, _HEADWAY, _CALL, _SLOW
cdef double _EXPECTED_EVERY, _FEWEST_EXPECTED, _CLOSE, _CLOSE_SHARE, _WIDEST_CLOSE
cdef double _SAVING_UNIT, _REGRET_SCALE, _EMPTY_START
cdef Py_ssize_t _MOST_SEEN, _EXPECTED_BATCHES

@cython.final
cdef class Features:
    cdef readonly list close_calls
    cdef object _lights
    cdef list _queues
    cdef Forecast _forecast
    cdef History _history
    cdef Py_ssize_t _seen
    cdef unsigned char[:, ::1] _foes
    cdef double _interval
    cdef Py_ssize_t[:, ::1] _rights
    cdef double[:, :, ::1] _waits
    cdef Py_ssize_t[::1] _usual_queue, _best_right, _goes, _lane_goes
    cdef double[::1] _distance, _speed, _free_at, _discharge, _waited, _beyond

    @cython.locals(distance=double, link=Py_ssize_t, speed=double, top_speed=double, people=double)
    cpdef void see(self, list users)
    @cython.locals(current=Py_ssize_t, gains=bint)
    cpdef list called(self)
    @cython.locals(rows="double[:, ::1]", current=Py_ssize_t, least=double, load=double, delay=double, weighed=bint)
    cpdef object rows(self, object beyond, list allowed, double now)
    @cython.locals(halted=bint)
    cdef void _prepare(self, object beyond, double now)
    cdef void _hold_behind_wedged(self, Py_ssize_t first) noexcept
    @cython.locals(k=Py_ssize_t)
    cdef void _expect_arrivals(self) noexcept
    @cython.locals(halted=bint, standing=double, near=double)
    cdef void _count(self, double[::1] row, Py_ssize_t current, Py_ssize_t green) noexcept
