cimport cython

@cython.final
cdef class Link:
    cdef readonly str name
    cdef public bint alive, held_before
    cdef public double silent_at, weight, quarantined_until
    cdef public long long turn, finished_hops
    cdef public object values
    cdef public bytes reports
    cdef readonly object heard_at, boot, drops
    cdef readonly dict queue
    cdef readonly long long sequence, received, missed
    cdef list _offences
    cdef dict _earlier_boots

    cpdef void check_order(self, header, double now)
    cpdef bint take(self, header, double now)
