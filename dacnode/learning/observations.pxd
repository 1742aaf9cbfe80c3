from dacnode.learning.shared cimport within

cdef double _MAX_READING

cpdef object checked_observation(space, observation, bint may_lack=*)
cpdef bytes checked_mask(space, mask, bint may_be_empty=*)
cdef object _checked_state(space, observation)
cdef object _checked_numbers(space, observation, bint may_lack)
