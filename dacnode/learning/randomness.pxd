from libc cimport math

cdef unsigned long long _MASK, _GOLDEN, _MIX_1, _MIX_2
cdef double _UNIT, _TURN

cdef class RandomNumbers:
    cdef public unsigned long long state

    cpdef double uniform(self) noexcept
    cpdef double normal(self) noexcept
