"""Named arrays to and from a checkpoint, where they are little-endian bytes."""

from collections.abc import Mapping

import numpy as np


def stored(arrays: Mapping[str, np.ndarray]) -> dict[str, memoryview]:
    """Views where they can be, since a replay memory is too large to copy."""
    return {
        name: np.ravel(array.astype(array.dtype.newbyteorder("<"), copy=False)).view(np.uint8).data
        for name, array in arrays.items()
    }


def restore(arrays: Mapping[str, np.ndarray], saved: Mapping[str, bytes]) -> None:
    """Fills each array that the checkpoint has. One from an earlier release may lack some."""
    for name, array in arrays.items():
        if saved.get(name):
            array[...] = np.frombuffer(saved[name], array.dtype.newbyteorder("<")).reshape(
                array.shape
            )
