cimport cython

from dacnode.learning.linear.gibbs cimport Gibbs
from dacnode.learning.linear.trace cimport Traces, Trace

cdef double _RAREST

@cython.final
cdef class Update:
    cdef readonly Gibbs gibbs
    cdef Py_ssize_t shared_end
    cdef double critic_decay, actor_decay, emphasis_decay, ratio_cut, follow_on_cap, later_interest
    cdef bint implicit, natural
    cdef public double critic_step, shared_gain, private_gain
    cdef public double[::1] gradient
    cdef public long long samples

    @cython.locals(overlap=double, size=double, ratio=double, interest=double, gain=double)
    cdef double step(
        self, Traces traces, bint first, Py_ssize_t row, Py_ssize_t action, double behavior,
        double reward, double discount, Py_ssize_t next_row,
    ) noexcept
    @cython.locals(score=double)
    cdef void _add_score(self, Trace trace, Py_ssize_t row, Py_ssize_t taken, double amount) noexcept
    cdef void _follow_emphasis(
        self, Traces traces, Py_ssize_t row, Py_ssize_t action, double behavior, double ratio,
        double carried,
    ) noexcept
