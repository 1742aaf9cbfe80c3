cimport cython

from dacnode.learning.neural.scales cimport InputScale
from dacnode.learning.randomness cimport RandomNumbers

cdef unsigned char _NO_ACTION, _UNLIKELY, _LIKELY, _OWN
cdef Py_ssize_t _LARGEST_KEPT
cdef double _STRAY

@cython.final
cdef class Memory:
    cdef readonly float[:, ::1] readings, actions, advice
    cdef readonly unsigned char[:, ::1] forbidden
    cdef readonly float[::1] rewards, own_discounts
    cdef readonly unsigned char[::1] kinds
    cdef readonly Py_ssize_t capacity
    cdef readonly Py_ssize_t count, transitions, newest
    cdef double[::1] _largest
    cdef readonly int[::1] slots, later_slots
    cdef readonly double[::1] returns, discounts

    @cython.locals(slot=Py_ssize_t)
    cpdef void add_observation(self, float[::1] reading, bytes forbidden) noexcept
    cpdef void add_outcome(self, double[::1] action, bint on_policy, double reward, double discount) noexcept
    cpdef void judge(self, Py_ssize_t slot, bint on_policy) noexcept
    @cython.locals(slot=Py_ssize_t, total=double, discount=double, own=double, reward=double, limit=double)
    cpdef void draw(self, RandomNumbers random, int most_steps, double usual_discount) noexcept
    cpdef void write_inputs(self, InputScale scale, float[:, ::1] now, float[:, ::1] later) noexcept
    cpdef void judge_batch(self, unsigned char[::1] on_policy) noexcept
    cpdef void recount(self, Py_ssize_t count, Py_ssize_t newest) noexcept
    cpdef object sample(self, RandomNumbers random, Py_ssize_t count)
    cpdef void complete_returns(self, double[::1] later_values, float[::1] moments) noexcept
    @cython.locals(slot=Py_ssize_t)
    cdef Py_ssize_t _random_slot(self, RandomNumbers random) noexcept
    cdef void _note_size(self, double size) noexcept
