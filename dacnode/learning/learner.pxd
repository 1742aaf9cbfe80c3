from dacnode.learning.progress cimport Progress
from dacnode.learning.shared cimport SharedVector

cdef class Learner:
    cdef readonly object space
    cdef readonly SharedVector shared
    cdef readonly Progress progress
    cdef public bint needs_probabilities, resting, sends_whole
    cdef public double boldness
    cdef public double probability, backlog
    cdef public long long overlap, stretch

    cpdef void begin(self, observation, bytes forbidden, bint first)
    cpdef object act(self)
    cpdef void observe(
        self, action, double probability, double reward, double discount, observation,
        bytes forbidden,
    )
    cpdef bint practise(self) except -1
    cpdef long long round_steps(self, long long fleet_steps) except -1
    cpdef void end_round(self, long long turn, long long fleet_steps, long long members, double pace)
