cimport cython

from dacnode.consensus.link cimport Link
from dacnode.consensus.neighbours cimport Neighbours
from dacnode.learning.linear.learner cimport Learner

cdef long long _ROUNDS_BEHIND

cdef class Inbox:
    cdef public long long clock
    cdef Learner _learner
    cdef Neighbours _neighbours
    cdef object _log
    cdef double _round_steps

    @cython.locals(clock=cython.longlong)
    cpdef void put(self, Link link, header, values)
    @cython.locals(link=Link)
    cpdef void mix(self, long long turn)
    cdef double _share(self, Link link, long long turn) except -1
    @cython.locals(of_brief=double, of_scales=double, weight=double)
    cdef void _combine(self, list terms, double factor)
    @cython.locals(lead=double)
    cdef bint _worth_mixing(self, Link link, long long clock, values) except -1

cdef class LockstepInbox(Inbox):
    cpdef void put(self, Link link, header, values)
    @cython.locals(link=Link, lost=double, weight=double)
    cpdef void mix(self, long long turn)
