from dacnode.learning.changes cimport ChangeDetector
from dacnode.learning.learner cimport Learner
from dacnode.learning.neural.actor cimport NeuralActor
from dacnode.learning.neural.exploration cimport Explorer
from dacnode.learning.neural.memory cimport Memory
from dacnode.learning.randomness cimport RandomNumbers

cdef double _MOST_BACKLOG
cdef long long _RECOVERY

cdef class NeuralLearner(Learner):
    cdef readonly object layout, parameters, trainer
    cdef readonly Memory memory
    cdef NeuralActor _actor
    cdef Explorer _explorer
    cdef RandomNumbers _random
    cdef ChangeDetector _detector
    cdef object _settings, _width, _reconciler, _scale, _private, _schedule, _referee, _trials
    cdef object _fairness, _discounts, _fixed_round, _workload, _advised, _observation
    cdef bytes _forbidden
    cdef bint _on_policy, _has_initial, _eventful
    cdef double _weight, _value
    cdef long long _mixes, _adoptions, _survey_at, _changed_at, _changes, _since_burst

    cpdef void begin(self, observation, bytes forbidden, bint first)
    cpdef object act(self)
    cpdef void observe(
        self, action, double probability, double reward, double discount, observation,
        bytes forbidden,
    )
    cpdef bint practise(self) except -1
    cpdef long long round_steps(self, long long fleet_steps) except -1
    cpdef void end_round(self, long long turn, long long fleet_steps, long long members, double pace)
    cdef void _watch_for_change(self, double reward, bint terminates)
    cdef void _remember(self, observation, bytes forbidden)
    cdef void _owe(self, double steps)
    cdef void _take_up_shared(self)
