"""Whatever a controller asks for, the lamps keep the safety rules."""

import itertools
import re

import pytest
from dacnode.traffic.lights import Lights, Timing
from hypothesis import given, settings
from hypothesis import strategies as st

from dacnode.errors import InputError
from dacnode.traffic.roads import Signal

GREENS = "GgrrG", "rGrrr", "rrGgG", "rrrGr"
SIGNAL = Signal("x", GREENS, (), (), ())
TIMINGS = st.builds(
    Timing,
    interval=st.integers(7, 12),
    yellow=st.integers(1, 4),
    all_red=st.integers(0, 2),
    min_green=st.integers(1, 20),
    max_red=st.integers(30, 60),
)
REQUESTS = st.lists(st.none() | st.integers(-1, 4), min_size=30, max_size=30)


def shown(timing, requests):
    """The state in each second, with every link always queued."""
    lights, states = Lights(SIGNAL, timing, 0), []
    for request in requests:
        lights.reds.see_queues(range(5), len(states))
        lights.request(request, len(states))
        for _ in range(timing.interval):
            states.append(lights.state(len(states)))
            lights.reds.see_lamps(states[-1], len(states) - 1)
    return states, lights


def by_link(states):
    return ["".join(lamps) for lamps in zip(*states, strict=True)]


@settings(max_examples=60)
@given(TIMINGS, REQUESTS)
def test_a_right_of_way_ends_with_a_whole_yellow_and_all_red(timing, requests):
    states, _ = shown(timing, requests)
    for lamps in by_link(states):
        assert not re.search("[Gg]r|Gg", lamps)
        assert all(len(run) == timing.yellow for run in re.findall("y+", lamps))
    for now in range(1, len(states)):
        pairs = zip(states[now - 1], states[now], strict=True)
        if any(old != new and new in "Gg" for old, new in pairs):
            assert states[now] in GREENS
            assert "y" not in "".join(states[now - timing.all_red : now + 1])


@settings(max_examples=60)
@given(TIMINGS, REQUESTS)
def test_a_green_lasts_its_minimum(timing, requests):
    states, _ = shown(timing, requests)
    for lamps in by_link(states):
        assert all(len(run) >= timing.min_green for run in re.findall("[Gg]+(?=y)", lamps))


@settings(max_examples=60)
@given(TIMINGS, REQUESTS | st.just([1] * 30))
def test_no_queue_is_starved(timing, requests):
    states, lights = shown(timing, requests)
    clearance = timing.yellow + timing.all_red
    turn = -(-(clearance + timing.min_green) // timing.interval) * timing.interval
    longest = max(len(run) for lamps in by_link(states) for run in re.findall("[ry]*", lamps))
    assert longest <= timing.max_red + timing.interval + len(GREENS) * turn
    assert longest - timing.interval <= lights.reds.longest <= longest


def test_an_allowed_request_is_obeyed():
    states, _ = shown(Timing(all_red=2), [0, 2])
    runs = [(state, len(list(run))) for state, run in itertools.groupby(states)]
    assert runs == [("GgrrG", 10), ("yyrrG", 3), ("rrrrG", 2), ("rrGgG", 5)]


@pytest.mark.parametrize("wrong", [{"yellow": 8, "all_red": 2}, {"max_red": 7}])
def test_impossible_timings_are_refused(wrong):
    with pytest.raises(InputError, match="must"):
        Timing(**wrong)
