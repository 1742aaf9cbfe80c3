"""Named arrays to and from a checkpoint, where they are little-endian bytes."""

from collections.abc import Mapping

import numpy as np


def stored(arrays: Mapping[str, np.ndarray]) -> dict[str, bytes]:
    return {
        name: array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
        for name, array in arrays.items()
    }


def restore(arrays: Mapping[str, np.ndarray], saved: Mapping[str, bytes]) -> None:
    """Fills each array that the checkpoint has. One from an earlier release may lack some."""
    for name, array in arrays.items():
        if saved.get(name):
            array[...] = np.frombuffer(saved[name], array.dtype.newbyteorder("<")).reshape(
                array.shape
            )
