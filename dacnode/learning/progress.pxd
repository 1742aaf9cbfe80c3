cimport cython

cdef double _SMOOTHING, _RECENT, _SLOWEST

@cython.final
cdef class Progress:
    cdef public long long steps, episodes, episode_steps, changes
    cdef public double episode_reward, mean_length, mean_return, mean_reward, mean_squared_error

    cpdef void begin_episode(self) noexcept
    cpdef void count_step(self, double reward) noexcept
    cpdef void count_error(self, double squared_error) noexcept
    cpdef void end_episode(self) noexcept
