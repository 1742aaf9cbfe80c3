cimport cython

from dacnode.consensus.link cimport Link
from dacnode.consensus.neighbours cimport Neighbours
from dacnode.learning.shared cimport SharedVector

@cython.final
cdef class Ending:
    cdef public long long finished_hops
    cdef public bint frugal
    cdef Neighbours _neighbours
    cdef SharedVector _shared
    cdef long long _settling_rounds, _farewells
    cdef object _while_learning

    @cython.locals(link=Link)
    cpdef long long known_hops(self, bint finished) noexcept
    cpdef void follow(self, bint finished)
    cpdef bint all_finished(self) noexcept
    cpdef bint time_to_agree(self) except -1
