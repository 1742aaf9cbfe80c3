cimport cython

cpdef bytes encode(values, tuple header)
@cython.locals(version=int, width=Py_ssize_t, count=Py_ssize_t)
cpdef tuple decode(bytes data)
