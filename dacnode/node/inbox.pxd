cimport cython

from dacnode.consensus.link cimport Link
from dacnode.consensus.neighbours cimport Neighbours
from dacnode.learning.shared cimport SharedVector

cdef long long _ROUNDS_BEHIND

cdef class Inbox:
    cdef public long long fleet_steps
    cdef SharedVector _shared
    cdef Neighbours _neighbours
    cdef object _log
    cdef double _round_steps

    @cython.locals(fleet_steps=cython.longlong)
    cpdef void put(self, Link link, header, values)
    @cython.locals(link=Link)
    cpdef void mix(self, long long turn)
    cdef double _share(self, Link link, long long turn) except -1
    @cython.locals(lead=double)
    cdef bint _worth_mixing(self, Link link, long long fleet_steps, values) except -1

cdef class LockstepInbox(Inbox):
    cpdef void put(self, Link link, header, values)
    @cython.locals(link=Link, lost=double, weight=double)
    cpdef void mix(self, long long turn)
