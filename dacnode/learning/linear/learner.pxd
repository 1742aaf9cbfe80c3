cimport cython

from dacnode.learning.linear.ascent cimport Ascent
from dacnode.learning.linear.experience cimport Experience
from dacnode.learning.linear.update cimport Update
from dacnode.learning.vectors cimport Vectors

cdef long long _SHORTEST_ROUND, _ROUNDS_PER_STEP_GAINED, _LONGEST_ROUND, _WARM_UP_ROUNDS

@cython.final
cdef class Learner:
    cdef readonly object layout, rule, weighting, parameters, shared, gibbs, rows
    cdef readonly Update update
    cdef readonly Experience experience
    cdef readonly Vectors vectors
    cdef readonly double weight
    cdef Ascent _shared_ascent, _private_ascent
    cdef object _actor, _gradient, _last_gradient
    cdef long long _fixed_round, _base_round, _replayed
    cdef double _factor

    cpdef long long round_steps(self, long long clock) noexcept
    cpdef void adapt(self, long long turn, long long clock, double pace, bint active)
    @cython.locals(gain=double, rounds=double, warmth=double, step=double)
    cdef void _ascend(self, long long turn, long long clock, double pace)
    cdef void _schedule(self, long long clock)
