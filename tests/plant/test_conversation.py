"""The node's side of the protocol, with no sockets."""

import json
import random

import jsonschema
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dacnode import load
from dacnode.node.node import Node
from dacnode.plant import protocol
from dacnode.plant.conversation import Conversation
from dacnode.tasks.readings import PlantAgent
from support import ROOT

STATES = {"states": 50, "actions": 3}


class Talk:
    def __init__(self, mode="lockstep", space=STATES, **settings):
        env = {"kind": "mqtt", "mode": mode, **space} | (
            {"deadline": 1} if mode == "deadline" else {}
        )
        self.learnt, self.warnings = [], []
        topology = load({"nodes": {"a": {"env": env, **settings}}})
        self.node = Node(
            topology.plan("a"),
            topology.membership("a"),
            1,
            0.0,
            lambda *_, **__: None,
            record=self.learnt.append,
        )
        self.conversation = Conversation(PlantAgent(self.node.agent, mode, self.warnings.append))

    def say(self, step, state=None, **fields):
        message = {"version": 1, "session": "s", "episode": 0, "step": step, "reward": -1}
        message |= {"state": step if state is None else state, **fields}
        return self.conversation.answer(protocol.read_observation(json.dumps(message).encode()))

    def value(self, state):
        """Above that of a state never visited."""
        return self.node.learner.gibbs.value(state) - self.node.learner.gibbs.value(49)

    @property
    def moves(self):
        return [(row["state"], row["next_state"]) for row in self.learnt]


def test_the_reply_is_what_gets_the_credit():
    talk = Talk()
    reply = talk.say(0, mask=[0, 1, True])
    talk.say(1, reward=2.5, discount=0.5)
    assert reply.action in (1, 2) and reply.probability == pytest.approx(0.5)
    (row,) = talk.learnt
    assert (row["action"], row["probability"]) == (reply.action, reply.probability)
    assert (row["reward"], row["discount"]) == (2.5, 0.5)


@given(st.lists(st.integers(0, 12), max_size=60))
def test_any_order_of_delivery_learns_only_true_transitions_and_each_once(arrivals):
    talk, replies = Talk(), {}
    for step in arrivals:
        try:
            reply = talk.say(step)
        except protocol.ProtocolError as refusal:
            assert refusal.code == "stale" and step < max(replies)
        else:
            assert replies.setdefault(step, reply) == reply
    assert talk.moves == [(k, k + 1) for k in sorted(replies) if k + 1 in replies]


@pytest.mark.parametrize(("next_step", "reaches_back"), [(2, True), (5, False)])
def test_a_gap_cuts_the_traces(next_step, reaches_back):
    talk = Talk(critic={"decay": 0.9})
    talk.say(0)
    talk.say(1, reward=0)
    talk.say(next_step, reward=0)
    talk.say(next_step + 1, reward=100)
    assert (talk.value(0) > 0) == reaches_back


def test_a_restarted_plant_replaces_its_earlier_self():
    talk = Talk()
    talk.say(0), talk.say(1)
    talk.say(0, 20, session="new"), talk.say(1, 21, session="new")
    with pytest.raises(protocol.ProtocolError, match="second plant"):
        talk.say(2)
    assert talk.moves == [(0, 1), (20, 21)]


def test_a_changed_repeat_and_a_step_past_the_end_are_stale():
    talk = Talk()
    talk.say(0)
    assert talk.say(1, terminated=True).action is None
    for step, state in (1, 7), (2, 2):
        with pytest.raises(protocol.ProtocolError) as refusal:
            talk.say(step, state)
        assert refusal.value.code == "stale"
    assert talk.say(0, episode=1).action is not None
    assert talk.moves == [(0, 1)]


@pytest.mark.parametrize(("ending", "bootstraps"), [("terminated", False), ("truncated", True)])
def test_only_a_truncated_episode_bootstraps(ending, bootstraps):
    talk = Talk()
    talk.say(0, 9), talk.say(1, 8, reward=10, terminated=True)
    talk.say(0, 3, episode=1), talk.say(1, 9, episode=1, reward=0, **{ending: True})
    assert (talk.value(3) > 0) == bootstraps


@pytest.mark.parametrize("mode", ["lockstep", "deadline"])
@pytest.mark.parametrize(("shift", "forced"), [(0, False), (1, False), (0, True)])
def test_a_forced_action_moves_the_critic_and_not_the_actor(mode, shift, forced):
    talk = Talk(mode)
    talk.say(1, action=(talk.say(0).action + shift) % 3, forced=forced)
    learner = talk.node.learner
    assert np.any(learner.update.gradient) == (not shift and not forced)
    assert learner.gibbs.value(0) < 0


@pytest.mark.parametrize("known", [True, False])
def test_shadow_mode_finds_the_best_action_that_was_tried(known):
    talk, dice = Talk("shadow", {"states": 1, "actions": 3}), random.Random(1)
    talk.say(0, 0)
    for step in range(1, 3000):
        action = int(dice.random() < 0.2)
        chance = {"probability": (0.8, 0.2)[action]} if known else {}
        assert talk.say(step, 0, action=action, reward=action, **chance).action is None
        talk.node.advance(step / 1000, 0)
    worse, better, untried = talk.node.learner.policy_table()[0]
    assert better > 10 * worse and better > 2 * untried
    assert len(talk.warnings) == (not known)


def test_watching_a_controller_that_never_explores_warns_and_stays_with_it():
    talk = Talk("shadow")
    for step in range(1100):
        talk.say(step, step % 2, action=step % 2)
        talk.node.advance(step / 1000, 0)
    assert "too little exploration" in talk.warnings[-1]
    table = talk.node.learner.policy_table()
    assert table[0, 1] > 0.99 and table[1, 0] > 0.99  # each step reports the action before it
    assert table[2:] == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("space", "state"),
    [({"size": 2}, [0.5, 1]), ({"features": ["a", "b"]}, [[0, 1], [2, 3.5], [1, 1]])],
)
def test_vectors_and_rows(space, state):
    talk = Talk(space={"actions": 3, **space})
    talk.say(0, state)
    for wrong in 3, [1], [[1, 2], [3]], [1, [2]]:
        with pytest.raises(protocol.ProtocolError, match="must be"):
            talk.say(1, wrong)
    talk.say(1, state)
    assert talk.moves == [(state, state)]


BAD_FOR_ANY_NODE = [
    {"version": 2},
    {"terminal": True},
    {"reward": None},
    {"reward": "1"},
    {"reward": 1e300},
    {"discount": 1.5},
    {"probability": 0},
    {"mask": [1, 2, 1]},
    {"session": ""},
    {"episode": -1},
]
BAD_FOR_THIS_NODE = [
    {"state": 50},
    {"mask": [1]},
    {"mask": [0] * 3},
    {"action": 3},
    {"forced": True},
]


@pytest.mark.parametrize("fields", BAD_FOR_ANY_NODE + BAD_FOR_THIS_NODE, ids=str)
def test_a_malformed_message_changes_nothing(fields):
    talk = Talk()
    talk.say(0)
    with pytest.raises(protocol.ProtocolError) as refusal:
        talk.say(1, **fields)
    assert refusal.value.code == "malformed"
    assert not talk.node.learner.parameters.any()
    talk.say(1)
    assert talk.moves == [(0, 1)]


@pytest.mark.parametrize(
    "payload",
    [b"\xff", b"[]", b'{"session":"\xff"}', b'{"x":' + b"[" * 200_000, b" " * 1_000_001, b"NaN"],
    ids=range(6),
)
def test_unreadable_bytes_get_a_short_refusal(payload):
    with pytest.raises(protocol.ProtocolError) as refused:
        protocol.read_observation(payload)
    assert len(protocol.encode(protocol.refusal(refused.value, payload))) < 400


def test_a_node_at_its_limit_says_so_and_learns_no_more():
    talk = Talk()
    talk.conversation.most_steps = 2
    replies = [talk.say(step) for step in range(5)]
    assert [reply.done for reply in replies] == [False, False, True, True, True]
    assert talk.moves == [(0, 1), (1, 2)]


def test_the_published_schema_is_current_and_agrees_with_the_node():
    schema = json.loads((ROOT / "docs/plant.schema.json").read_text())
    assert schema == protocol.schema(), "run: python -m dacnode.plant > docs/plant.schema.json"
    validator = jsonschema.Draft202012Validator(schema)
    good = {"version": 1, "session": "s", "episode": 0, "step": 1, "state": 1, "reward": 0}
    validator.validate(good)
    assert not any(validator.is_valid(good | fields) for fields in BAD_FOR_ANY_NODE)
    reply = json.loads(protocol.encode(Talk().say(0)))
    jsonschema.validate(reply, schema | {"$ref": "#/$defs/Reply"})


def test_an_id_is_one_level_of_a_topic():
    assert protocol.Topics.of("p", "a/+#$ b").action == "p/a%2F%2B%23%24%20b/action"
