cimport cython

from dacnode.consensus.link cimport Link
from dacnode.consensus.neighbours cimport Neighbours
from dacnode.learning.learner cimport Learner
from dacnode.learning.progress cimport Progress
from dacnode.node.budget cimport Budget
from dacnode.node.ending cimport Ending
from dacnode.node.inbox cimport Inbox
from dacnode.node.outbox cimport Outbox
from dacnode.node.pacing cimport Pacing

cdef long long _UNLIMITED, _UNHEARD, _SLACK, _MOST_PRACTICE, _MOST_HEARD_ROUNDS
cdef int _RUNNING, _WAITING, _STEPPING, _FINAL, _DONE
cdef double _GRACE, _MOST_CREDIT

@cython.final
cdef class Rounds:
    cdef readonly Inbox inbox
    cdef readonly Ending ending
    cdef readonly long long count, turn
    cdef readonly double deadline
    cdef Learner _learner
    cdef Progress _progress
    cdef Pacing _pacing
    cdef Neighbours _neighbours
    cdef Outbox _outbox
    cdef object _log
    cdef Budget _budget
    cdef bint _lockstep, _held
    cdef int _state
    cdef long long _handshake_until, _practised, _counted_steps, _counted_fleet_steps, _round_steps
    cdef long long _own_fleet_steps, _changes
    cdef double _credit, _interval, _heartbeat, _published_at, _resend_at, _resend_gap, _longest_wait

    @cython.locals(link=Link, ahead=bint)
    cpdef void receive(self, str sender, bytes data, double now)
    @cython.locals(due=bint)
    cpdef bytes advance(self, double now, long long most_steps)
    cpdef bint practise(self) except -1
    cpdef bint needs_turn(self) noexcept
    @cython.locals(link=Link)
    cpdef str awaited(self)
    cdef bytes _counted(self, bytes message, double now)
    cdef void _catch_up(self)
    cdef void _on(self, event)
    cdef bint _running(self) noexcept
    @cython.locals(link=Link, behind=cython.longlong)
    cdef double _mix_at(self) noexcept
    cdef void _mix(self, double now)
    cdef long long _fresh_steps(self) noexcept
    cdef long long _steps_wanted(self) noexcept
    cdef bint _finished(self) noexcept
    cdef bint _is_full(self) noexcept
    @cython.locals(link=Link)
    cdef bint _may_publish(self, double now) noexcept
    cdef double _timer(self) noexcept
    @cython.locals(earned=double, pace=double)
    cdef bytes _publish(self, double now)
    cdef void _start_waiting(self, double now)
    @cython.locals(deadline=double)
    cdef double _next_deadline(self, double now) noexcept
