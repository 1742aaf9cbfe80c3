cimport cython
from libc cimport math

cdef double _ROUNDING, _TINY, _UNBOUNDED
cdef int _OUT_OF_RANGE, _NEAR, _FAR

@cython.final
cdef class SharedVector:
    cdef readonly object values
    cdef readonly Py_ssize_t brief_size, whole_size
    cdef readonly long long mixes, adoptions
    cdef readonly double[::1] inflow, push
    cdef readonly double reach
    cdef public double gradient_size, usual_size, reward_range, usual_range, push_square, own_tension, mixing_turns
    cdef public long long since_change, heard_since_change
    cdef public bint left_out
    cdef readonly list sections
    cdef object _trimmed
    cdef bint _trims
    cdef double[::1] _values
    cdef double[:, ::1] _sections
    cdef Py_ssize_t _policy_size
    cdef double _policy_unit

    cpdef void set_reach(self, double reach) noexcept
    @cython.locals(start=Py_ssize_t, end=Py_ssize_t, low=double, high=double, reach=double, verdict=int)
    cpdef int examine(self, const double[::1] values) noexcept
    @cython.locals(start=Py_ssize_t, largest=double, allowance=double)
    cpdef double remoteness(self, const double[::1] values, double weight_ratio) noexcept
    @cython.locals(
        reaches=double[::1], start=Py_ssize_t, end=Py_ssize_t, offset=Py_ssize_t, total=double, unit=double,
    )
    cpdef reaches(self)
    @cython.locals(limited=double[::1])
    cpdef within_reach(self, const double[::1] values, const double[::1] reaches)
    cpdef list trim(self, list terms)
    @cython.locals(own_weight=double, weight=double)
    cpdef void mix(self, list terms, double factor)
    @cython.locals(against=double, difference=double, first=Py_ssize_t)
    cpdef double add_flow(self, const double[::1] values, double weight) noexcept
    @cython.locals(largest=double)
    cpdef double distance(self, const double[::1] values) noexcept
    @cython.locals(
        end=Py_ssize_t, reach=double, relative=double, offset=Py_ssize_t, summed=bint, total=double,
        own_units=double, their_units=double, difference=double, own_unit=double, their_unit=double,
    )
    cdef double _mean_reaches(self, const double[::1] values, Py_ssize_t start, Py_ssize_t row) noexcept

@cython.locals(outside=double)
cpdef bint within(const double[::1] values, Py_ssize_t start, Py_ssize_t end, double low, double high) noexcept
@cython.locals(outside=double, fits=bint)
cdef bint _near(
    const double[::1] values, double[::1] own, Py_ssize_t start, Py_ssize_t end, double low, double high,
    double reach,
) noexcept
cdef void _blend(
    double[::1] own, const double[::1] values, Py_ssize_t count, double own_weight, double weight,
) noexcept
