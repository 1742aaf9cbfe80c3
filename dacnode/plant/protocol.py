"""What a plant and its node say to each other: five topics, each with one kind of JSON message.

A node refuses a field that it does not know, since a misspelt `terminated` would otherwise be
learnt from. A plant ignores those it does not know, so that replies may grow.
"""

import inspect
from typing import Annotated, Any, Literal, NamedTuple
from urllib.parse import quote

import msgspec
import numpy as np
from msgspec import Meta, Struct

from dacnode.errors import InputError
from dacnode.learning.space import Action, Space
from dacnode.settings.base import Index
from dacnode.settings.plants import Mode, Mqtt
from dacnode.settings.position import Point
from dacnode.tasks.readings import Chance, PlainAction, Reading, checked_position, plain

VERSION: Literal[1] = 1
MAX_BYTES = 1_000_000

Session = Annotated[str, Meta(min_length=1, max_length=64)]
State = Literal["online", "done", "stopped", "lost"]
Code = Literal["malformed", "retained", "stale"]
Place = tuple[str | None, int | None, int | None]


class Topics(NamedTuple):
    """The MQTT topics of one node."""

    observation: str
    position: str
    action: str
    error: str
    status: str

    @classmethod
    def of(cls, prefix: str, node: str) -> Topics:
        return cls(*(f"{prefix}/{quote(node, safe='')}/{leaf}" for leaf in cls._fields))


class Message(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What every message of the protocol has."""

    version: Literal[1]


class Observation(Reading, frozen=True, kw_only=True):
    """From the plant: what it sees now, and from step 1 on, how it got there."""

    version: Literal[1]
    session: Session
    episode: Index
    step: Index


class Reply(Message, frozen=True, kw_only=True):
    """From the node. There is no action at an episode's end, in shadow mode, or once done."""

    session: Session
    episode: Index
    step: Index
    action: PlainAction | None
    probability: Chance | None
    done: bool = False


class Refusal(Message, frozen=True, kw_only=True):
    """From the node: why it ignored a message, and which, if that could be read."""

    code: Code
    message: str
    session: str | None = None
    episode: int | None = None
    step: int | None = None


class Status(Message, frozen=True, kw_only=True):
    """From the node, retained. `lost` is its last will. `session` is the last one it served."""

    state: State
    mode: Mode
    space: Space
    deadline: float | None = None
    session: str | None = None


class ProtocolError(InputError):
    """A plant's message breaks the protocol."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code


class _Heading(Struct):
    session: Session | None = None
    episode: Index | None = None
    step: Index | None = None


def place(message: Observation | Reply | Refusal | _Heading) -> Place:
    return message.session, message.episode, message.step


encode = msgspec.json.Encoder(enc_hook=plain).encode
_decode_observation = msgspec.json.Decoder(Observation).decode
_UNREADABLE = msgspec.DecodeError, UnicodeError, RecursionError


def read_position(payload: bytes) -> Point:
    try:
        return checked_position(msgspec.json.decode(payload))
    except (InputError, *_UNREADABLE) as error:
        raise ProtocolError("malformed", str(error)) from None


def read_observation(payload: bytes) -> Observation:
    if len(payload) > MAX_BYTES:
        raise ProtocolError("malformed", f"a message may have at most {MAX_BYTES:,} bytes")
    try:
        return _decode_observation(payload)
    except _UNREADABLE as error:
        raise ProtocolError("malformed", f"{error!s:.300}") from None


def reply_to(
    seen: Observation,
    action: Action = None,
    probability: float | None = None,
    done: bool = False,
) -> Reply:
    return Reply(
        version=VERSION,
        session=seen.session,
        episode=seen.episode,
        step=seen.step,
        action=plain(action) if isinstance(action, np.ndarray) else action,
        probability=probability,
        done=done,
    )


def status(state: State, env: Mqtt, space: Space, session: str | None = None) -> bytes:
    # States count from 0 here, whatever the task's own file calls them.
    space = msgspec.structs.replace(space, first_state=0)
    return encode(
        Status(
            version=VERSION,
            state=state,
            mode=env.mode,
            space=space,
            deadline=env.deadline,
            session=session,
        )
    )


def refusal(error: ProtocolError, payload: bytes) -> Refusal:
    try:
        session, episode, step = place(msgspec.json.decode(payload[:MAX_BYTES], type=_Heading))
    except _UNREADABLE:
        session = episode = step = None
    return Refusal(
        version=VERSION,
        code=error.code,
        message=str(error),
        session=session,
        episode=episode,
        step=step,
    )


def schema() -> dict[str, Any]:
    """The root checks an observation. The node's messages are under `$defs`."""
    (root, *_), definitions = msgspec.json.schema_components([Observation, Reply, Refusal, Status])
    for definition in definitions.values():  # older msgspec keeps a docstring's indentation
        if "description" in definition:
            definition["description"] = inspect.cleandoc(definition["description"])
    definitions["Observation"] |= {
        "if": {"properties": {"step": {"minimum": 1}}},
        "then": {"required": ["reward"], "properties": {"reward": {"type": "number"}}},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"dacnode plant protocol, version {VERSION}",
        **root,
        "$defs": definitions,
    }
