cimport cython

from dacnode.consensus.link cimport Link
from dacnode.consensus.neighbours cimport Neighbours
from dacnode.learning.shared cimport SharedVector
from dacnode.node.scrutiny cimport Scrutiny

cdef long long _NEVER_CHANGED
cdef double _OPPOSED, _RECENT, _MOSTLY, _SELDOM

cdef class Inbox:
    cdef public long long fleet_steps, most_fleet_steps, steps_in_company
    cdef public bint flows_due
    cdef readonly bint opposed
    cdef SharedVector _shared
    cdef Neighbours _neighbours
    cdef Scrutiny _scrutiny
    cdef object _joining
    cdef double _against_share
    cdef long long _apart, _rebalances

    cpdef void put(self, Link link, header, values)
    @cython.locals(link=Link, since_change=cython.longlong, tracks=bint)
    cpdef void mix(self, long long turn)
    cdef void _join(self)
    cdef void _hold_whole(self, Link link, values)
    cdef void _count(self, Link link) noexcept
    @cython.locals(link=Link, least=double, total_weight=double, largest=double, size=double, overload=double, against=bint)
    cdef void _renew_flows(self)
    cdef double _share(self, Link link, long long turn) except -1

cdef class LockstepInbox(Inbox):
    cpdef void put(self, Link link, header, values)
    @cython.locals(link=Link, lost=double, weight=double)
    cpdef void mix(self, long long turn)
