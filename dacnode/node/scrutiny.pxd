cimport cython

from dacnode.consensus.conduct cimport Conduct
from dacnode.consensus.link cimport Link
from dacnode.consensus.neighbours cimport Neighbours
from dacnode.learning.shared cimport SharedVector

cdef double _MOST_RATIO, _FAR_OUT, _LEAP, _STEADY, _MOST_PULL, _STEADY_PULL, _STEADY_REACH, _MOST_FLOW
cdef long long _HEARING_ROUNDS, _FEWEST_OTHERS

@cython.final
cdef class Scrutiny:
    cdef SharedVector _shared
    cdef Neighbours _neighbours

    @cython.locals(link=Link, by_weights=bint, by_potentials=bint)
    cpdef void measure(self)
    @cython.locals(link=Link, doubts=bint, changed=bint, trusted=bint)
    cpdef bint judge(self, long long fleet_steps, long long apart) except -1
    @cython.locals(size=double, most=double)
    cpdef double strain(self, Link link) noexcept
    @cython.locals(conduct=Conduct, case=tuple, strain=double, strained=bint, beyond=bint)
    cdef bint _judge(self, Link link) except -1
    cdef bint _pulls_weights(self, Link link) except -1
    @cython.locals(size=double)
    cdef bint _pulls_potentials(self, Link link) noexcept
