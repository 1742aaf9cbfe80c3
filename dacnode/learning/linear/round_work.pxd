cimport cython

from dacnode.learning.linear.actor_step cimport ActorStep
from dacnode.learning.linear.experience cimport Experience
from dacnode.learning.linear.update cimport Update
from dacnode.learning.progress cimport Progress

cdef long long _SHORTEST_ROUND, _ROUNDS_PER_STEP_GAINED, _LONGEST_ROUND, _WARM_UP_ROUNDS, _FEW_STEPS

@cython.final
cdef class RoundWork:
    cdef readonly long long base_round
    cdef object _rule, _gradient, _last_gradient
    cdef Update _update
    cdef Experience _experience
    cdef Progress _progress
    cdef ActorStep _shared_step, _private_step
    cdef long long _fixed_round, _replayed, _critic_replays
    cdef bint _exact_critic

    cpdef long long steps(self, long long fleet_steps) noexcept
    @cython.locals(count=cython.longlong)
    cpdef void replay(self)
    @cython.locals(gain=double, rounds=double, warmth=double, step=double)
    cpdef void move_actor(self, long long turn, long long fleet_steps, double pace, double weight)
    cpdef void schedule(self, long long fleet_steps, double weight)
