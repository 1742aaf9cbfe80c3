cimport cython

cdef long long _STRIKES, _STEADY_ROUNDS, _FIRST_PROBATION, _LONGEST_PROBATION

@cython.final
cdef class Conduct:
    cdef public bint accused, convicted
    cdef readonly long long left_out
    cdef long long _strikes, _in_line, _pulling, _probation

    cpdef bint judge(self, bint sudden, bint steady, long long hearing) noexcept
