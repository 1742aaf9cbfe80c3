cimport cython

from dacnode.consensus.conduct cimport Conduct
from dacnode.consensus.offset cimport Offset

@cython.final
cdef class Link:
    cdef readonly str name
    cdef public bint alive, trusted, far, pulls, stands_out, was_far, leapt, lagging
    cdef readonly bint joining, opposed
    cdef public double silent_at, weight, quarantined_until, may_lead_at
    cdef public double remoteness, weight_ratio, tension_per_size
    cdef readonly double gradient_size, reward_range
    cdef public long long turn, finished_hops
    cdef public object values, whole, measured
    cdef readonly Offset offset
    cdef readonly Conduct conduct
    cdef public bytes reports
    cdef readonly object heard_at, boot, drops
    cdef readonly dict queue
    cdef readonly long long sequence, received, missed, fleet_steps, since_change
    cdef list _offences
    cdef dict _earlier_boots

    cpdef void check_order(self, header, double now)
    cpdef bint is_apart(self, long long fleet_steps, long long margin) noexcept
    cpdef bint take(self, header, double now)
