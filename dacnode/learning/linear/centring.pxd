cimport cython

from dacnode.learning.linear.gibbs cimport Gibbs

cdef long long _DECIDING_STEPS
cdef double _SLOWEST

@cython.final
cdef class Centring:
    cdef Gibbs gibbs
    cdef double lowest, highest, leak
    cdef long long seen, followed
    cdef bint episodic

    @cython.locals(share=double, offset=double, floor=double, ceiling=double, deciding=bint)
    cdef void follow(self, long long steps, double reward, double discount, double error) noexcept
