"""libsumo, or a plain message about how to get it."""

from dacnode.errors import InputError

try:
    import libsumo as sumo
except ImportError as error:
    if error.name == "libsumo":
        raise InputError('this command needs SUMO: pip install ".[sumo]"') from None
    raise InputError(
        f"libsumo cannot load: {error}. On Debian it needs: "
        "apt install libgl1 libx11-6 libxext6 libxrender1 libatomic1"
    ) from None

SUMO_ERRORS = sumo.TraCIException, sumo.FatalTraCIError

__all__ = ["SUMO_ERRORS", "sumo"]
