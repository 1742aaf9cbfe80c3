cimport cython

cdef long long _STRIKES, _STEADY_ROUNDS, _FIRST_PROBATION, _LONGEST_PROBATION

@cython.final
cdef class Conduct:
    cdef public bint convicted, wanting
    cdef readonly tuple case
    cdef public set disputed
    cdef dict _held_at
    cdef object _flips
    cdef long long _strikes, _in_line, _pulling, _heard, _open_for, _probation

    @cython.locals(steady=bint, opens=bint)
    cpdef void judge(self, bint leapt, bint pulls, bint stands_out)
    cpdef bint is_mixed(self, bint leapt, long long hearing) noexcept
