cimport cython

from dacnode.consensus.link cimport Link
from dacnode.learning.shared cimport SharedVector

@cython.final
cdef class Neighbours:
    cdef readonly str name
    cdef readonly object fleet, layout, mixer, part
    cdef readonly dict links
    cdef readonly list mixed
    cdef readonly bytes packed_reports
    cdef readonly double check_at
    cdef readonly long long span
    cdef readonly bint varies
    cdef SharedVector _shared
    cdef object _log, _members
    cdef dict _reports
    cdef double _timeout, _announce_at, _checked_at

    @cython.locals(count=Py_ssize_t)
    cpdef tuple screen(self, Link link, bytes data, double now)
