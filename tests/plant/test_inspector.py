"""Each mistake that a plant can make is named, and a correct plant is left alone."""

import json

import pytest

from dacnode.learning.space import Space
from dacnode.plant.inspector import Inspector
from dacnode.plant.protocol import Reply


def inspect(mode="lockstep", alter=lambda message: {}, resends=True, waits=True, matches=True):
    inspector = Inspector(Space(2, size=1, low=(0,), high=(9,)), mode, 40)
    outcome = {}
    for step in range(40):
        message = {"version": 1, "session": "s", "episode": 0, "step": step, "state": [step % 9]}
        message |= outcome
        payload = json.dumps(message | alter(message)).encode()
        answers = inspector.hear(payload)
        if matches:
            answers = [each for each in answers if each.step == json.loads(payload)["step"]]
        if not answers and waits and mode == "lockstep":
            answers = inspector.hear(payload) if resends else inspector.give_up_probe()
        action = answers[0].action if answers and isinstance(answers[0], Reply) else None
        outcome = {"reward": step % 3, "action": step % 2 if action is None else action}
        outcome |= {"probability": 0.5} if mode == "shadow" else {"forced": action is None}
    inspector.conclude()
    return [f"{level}: {text}" for level, text in inspector.findings]


@pytest.mark.parametrize("mode", ["lockstep", "deadline", "shadow"])
def test_a_correct_plant(mode):
    assert inspect(mode) == []


@pytest.mark.parametrize(
    ("plant", "finding"),
    [
        ({"resends": False}, "error: with no reply it never sent"),
        ({"waits": False}, "error: it went on with no reply"),
        ({"matches": False}, "error: it took the reply to an earlier step"),
        ({"mode": "deadline", "matches": False}, "error: it took the reply to an earlier step"),
        ({"mode": "deadline", "alter": lambda m: {"forced": False}}, "error: it fell back"),
        ({"alter": lambda m: {"step": 2 * m["step"]}}, "error: a step was skipped"),
        ({"alter": lambda m: {"done": True}}, "unknown field `done`"),
        ({"alter": lambda m: {"state": [1, 2]}}, "must be 1 numbers"),
        ({"alter": lambda m: {"state": [10 + m["step"]]}}, "warning: state[0] left its bounds"),
        ({"alter": lambda m: {"state": [1]}}, "warning: the state never changed"),
        ({"alter": lambda m: {"reward": 0}}, "warning: the reward never changed"),
        ({"alter": lambda m: {"action": None}}, "warning: it leaves out `action`"),
        ({"alter": lambda m: {"action": 1 - m.get("action", 0)}}, "error: `action` is not"),
        ({"alter": lambda m: {"session": str(m["step"])}}, "warning: the `session` changed"),
        ({"mode": "shadow", "alter": lambda m: {"action": 0}}, "does not explore"),
        ({"mode": "shadow", "alter": lambda m: {"action": None}}, "needs `action`"),
    ],
)
def test_a_mistake_is_named(plant, finding):
    (found,) = inspect(**plant)
    assert finding in found
