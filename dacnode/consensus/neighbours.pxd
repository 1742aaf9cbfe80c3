cimport cython

from dacnode.consensus.link cimport Link
from dacnode.learning.shared cimport SharedVector

cdef int _FAR, _OUT_OF_RANGE, _PACKED
cdef long long _MOST_TURNS, _MOST_LEAD, _MOST_STEPS

cdef class Neighbours:
    cdef readonly str name
    cdef readonly object fleet, layout, codec
    cdef public dict links
    cdef public list mixed, convicted
    cdef public bint joining, varies, fixed, leads
    cdef public bytes packed_reports
    cdef public double check_at, expected_until
    cdef public long long span, reachable, rebalances, listeners
    cdef readonly SharedVector _shared
    cdef readonly object _log
    cdef readonly double _timeout
    cdef double _checked_at

    @cython.locals(count=Py_ssize_t, verdict=int, has_values=bint)
    cpdef tuple screen(self, Link link, bytes data, long long turn, double now)
