cimport cython

from dacnode.consensus.link cimport Link
from dacnode.consensus.neighbours cimport Neighbours
from dacnode.learning.linear.experience cimport Experience
from dacnode.learning.linear.learner cimport Learner
from dacnode.node.inbox cimport Inbox
from dacnode.node.outbox cimport Outbox
from dacnode.node.pacing cimport Pacing

cdef long long _UNLIMITED, _UNHEARD, _SLACK
cdef int _RUNNING
cdef double _GRACE, _MOST_CREDIT

@cython.final
cdef class Rounds:
    cdef readonly Inbox inbox
    cdef readonly long long count, turn
    cdef readonly double deadline
    cdef public bint done
    cdef Learner _learner
    cdef Experience _experience
    cdef Pacing _pacing
    cdef Neighbours _neighbours
    cdef Outbox _outbox
    cdef object _log
    cdef bint _lockstep, _waiting
    cdef long long _level, _settling_rounds, _farewells, _handshake_until
    cdef long long _counted_steps, _counted_clock, _round_steps
    cdef double _credit, _interval, _heartbeat, _closed_at, _resend_at, _resend_gap

    @cython.locals(link=Link)
    cpdef void receive(self, str sender, bytes data, double now)
    cpdef bytes advance(self, double now, long long most_steps)
    @cython.locals(link=Link)
    cpdef str awaited(self)
    @cython.locals(link=Link, behind=cython.longlong)
    cdef double _mix_at(self) noexcept
    cdef void _open(self, double now)
    cdef long long _fresh_steps(self) noexcept
    cdef long long _steps_wanted(self) noexcept
    @cython.locals(link=Link)
    cdef long long _reachable_level(self) noexcept
    @cython.locals(link=Link)
    cdef bint _may_close(self, double now) noexcept
    cdef double _timer(self) noexcept
    @cython.locals(earned=double, pace=double)
    cdef bytes _close(self, double now)
    cdef void _wait(self, double now) noexcept
    @cython.locals(deadline=double)
    cdef double _next_deadline(self, double now) noexcept
