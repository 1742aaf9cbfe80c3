cimport cython

from dacnode.learning.learner cimport Learner
from dacnode.learning.linear.actor_step cimport scales_travel
from dacnode.learning.linear.centring cimport Centring
from dacnode.learning.linear.experience cimport Experience
from dacnode.learning.linear.gibbs cimport Gibbs
from dacnode.learning.linear.masks cimport StateActions
from dacnode.learning.linear.round_work cimport RoundWork
from dacnode.learning.linear.update cimport Update
from dacnode.learning.shared cimport within

cdef double _SMOOTHING

cdef class LinearLearner(Learner):
    cdef readonly object layout, rule, parameters
    cdef readonly Gibbs gibbs
    cdef readonly Update update
    cdef readonly Experience experience
    cdef readonly StateActions state_actions
    cdef RoundWork _work
    cdef Centring _centring
    cdef object _actor, _rows, _estimate, _fairness, _departures, _random
    cdef double[::1] _parameters, _discounts
    cdef bint _numbered
    cdef double _weight, _bound, _start_value, _visited_value
    cdef Py_ssize_t _actor_end, _private_start, _private_end
    cdef long long _chosen_after, _hold

    cpdef void begin(self, observation, bytes forbidden, bint first)
    cpdef object act(self)
    @cython.locals(taken=Py_ssize_t, changes=cython.longlong)
    cpdef void observe(
        self, action, double probability, double reward, double discount, observation,
        bytes forbidden,
    )
    cpdef long long round_steps(self, long long fleet_steps) except -1
    cpdef void end_round(self, long long turn, long long fleet_steps, long long members, double pace)
    cpdef bint sends_whole(self, long long turn) except -1
    @cython.locals(largest=double)
    cpdef bint finite(self) except -1
    cdef Py_ssize_t _row(self, observation) except -1
    cdef void _project(self)

cdef void _clip(double[::1] values, Py_ssize_t start, Py_ssize_t end, double bound) noexcept
