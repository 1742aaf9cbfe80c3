cimport cython

cdef double _SAVED_SECONDS

@cython.final
cdef class Budget:
    cdef public double rate
    cdef readonly long long sent
    cdef double _paid_until
    cdef long long _largest

    cpdef double affords_at(self, long long size) noexcept
    cpdef double save_for(self, long long size) noexcept
    cpdef void spend(self, long long size, double now) noexcept
