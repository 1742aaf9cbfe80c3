cimport cython

from dacnode.learning.learner cimport Learner
from dacnode.learning.observations cimport checked_mask, checked_observation
from dacnode.learning.progress cimport Progress
from dacnode.learning.screen cimport OutlierScreen

cdef double _MISSING, _MAX_REWARD

@cython.final
cdef class Agent:
    cdef readonly Learner learner
    cdef readonly Progress progress
    cdef readonly object space, record, supervisor, probability, observation, applied
    cdef readonly bint may_lack
    cdef readonly long long forced_steps
    cdef public object before_acting, position
    cdef public bint in_episode
    cdef OutlierScreen _screen
    cdef bint _supervised
    cdef object _chosen
    cdef bytes _forbidden

    cdef void _require_episode(self)

cpdef void check_outcome(probability, double reward, discount)
cdef double _number(reward) except? -1
