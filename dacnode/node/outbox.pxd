cimport cython

from dacnode.consensus.neighbours cimport Neighbours
from dacnode.learning.shared cimport SharedVector
from dacnode.node.budget cimport Budget

cdef long long _HEADER

@cython.final
cdef class Outbox:
    cdef public int phase
    cdef Budget _budget
    cdef public bint opposed
    cdef SharedVector _shared
    cdef Neighbours _neighbours
    cdef object _boot, _whole, _brief, _float_type
    cdef tuple _progress
    cdef bytes _last
    cdef long long _sequence, _packed_size
    cdef bint _converts

    cpdef bytes publish(self, long long turn, long long fleet_steps, long long finished_hops, bint whole, double now)
    cdef double affordable_at(self) noexcept
    cdef bytes _message(self, values)
