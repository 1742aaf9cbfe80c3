cimport cython

from dacnode.consensus.link cimport Link
from dacnode.consensus.neighbours cimport Neighbours
from dacnode.learning.shared cimport SharedVector

cdef double _MOST_RATIO, _SUDDEN, _STEADY, _SUDDEN_PULL, _STEADY_PULL, _STEADY_REACH
cdef long long _HEARING_ROUNDS

@cython.final
cdef class Scrutiny:
    cdef SharedVector _shared
    cdef Neighbours _neighbours

    @cython.locals(link=Link)
    cpdef void measure(self)
    @cython.locals(link=Link, doubts=bint, changed=bint, trusted=bint, accused=bint, sudden=bint)
    cpdef bint judge(self, long long fleet_steps, long long apart) except -1
    @cython.locals(size=double, most=double)
    cpdef double strain(self, Link link) noexcept
    cdef bint _has_leapt(self, Link link) except -1
    @cython.locals(size=double, by_weights=bint, by_potentials=bint)
    cdef bint _pulls_steadily(self, Link link) except -1
