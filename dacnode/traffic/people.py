"""Who is in a vehicle."""

from typing import Any

_WITH_OWN_DRIVER = frozenset(
    ("bus", "coach", "taxi", "tram", "rail", "rail_urban", "rail_electric", "subway", "ship")
)


def people_in(vehicle: Any, name: str) -> int:
    """Its driver and its riders. `vehicle` is SUMO's domain of that name."""
    aboard: int = vehicle.getPersonNumber(name)
    return aboard + (not aboard or named_driver(vehicle, name) is None)


def named_driver(vehicle: Any, name: str) -> str | None:
    """One of the scenario's persons drives their own car, and must not be counted twice."""
    if vehicle.getVehicleClass(name) in _WITH_OWN_DRIVER:
        return None
    return next(iter(vehicle.getPersonIDList(name)), None)
