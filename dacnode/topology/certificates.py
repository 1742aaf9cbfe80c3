"""Admission to an open fleet: the fleet key signs each node's key and weight, and revocations."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct
from nacl.exceptions import CryptoError
from nacl.public import PrivateKey
from nacl.signing import SigningKey, VerifyKey

from dacnode.errors import InputError
from dacnode.settings.base import Name, NonNegative
from dacnode.topology.keys import key_path, raw_key, read_key, read_secret, write_key

MAX_REVOKED = 10_000
FLEET_SECRET, FLEET_PUBLIC, REVOCATIONS = "fleet.secret", "fleet.public", "revocations.json"
Key = Annotated[bytes, Meta(min_length=32, max_length=32)]


class Signed(Struct, frozen=True, kw_only=True):
    """The signature covers the class's name and every other field."""

    version: Literal[1] = 1
    signature: Annotated[bytes, Meta(max_length=64)] = b""

    def is_from(self, fleet_key: bytes) -> bool:
        try:
            VerifyKey(fleet_key).verify(self.content(), self.signature)
        except CryptoError:
            return False
        return True

    def content(self) -> bytes:
        fields = msgspec.structs.asdict(self)
        del fields["signature"]
        return msgspec.msgpack.encode([type(self).__name__, fields], order="sorted")


class Certificate(Signed, frozen=True, kw_only=True):
    """It admits the holder of `key` under that id."""

    node: Name
    key: Key
    weight: NonNegative


class Revocations(Signed, frozen=True, kw_only=True):
    """The list only grows, so the longer of two is the newer."""

    keys: Annotated[list[Key], Meta(max_length=MAX_REVOKED)] = []


class Credentials(NamedTuple):
    """All that one device needs."""

    secret: bytes
    certificate: Certificate
    fleet_key: bytes
    revocations: Revocations

    def __repr__(self) -> str:
        return f"Credentials(of {self.certificate.node})"


def read_credentials(folder: Path, name: str) -> Credentials:
    fleet_key = raw_key(read_key(folder / FLEET_PUBLIC))
    secret_path, path = key_path(folder, name, "secret"), key_path(folder, name, "certificate")
    secret, certificate = raw_key(read_secret(secret_path)), _read(path, Certificate, fleet_key)
    if certificate.node != name or certificate.key != bytes(PrivateKey(secret).public_key):
        raise InputError(f"{path} does not belong to {secret_path}")
    revocations = read_revocations(folder, fleet_key)
    if certificate.key in revocations.keys:
        raise InputError(f"{path} is revoked")
    return Credentials(secret, certificate, fleet_key, revocations)


def read_revocations(folder: Path, fleet_key: bytes) -> Revocations:
    path = folder / REVOCATIONS
    return _read(path, Revocations, fleet_key) if path.exists() else Revocations()


class FleetKey:
    """The key that signs. It stays off the devices."""

    def __init__(self, folder: Path) -> None:
        """Makes one if the folder has neither half."""
        self._folder, secret, public = folder, folder / FLEET_SECRET, folder / FLEET_PUBLIC
        if not (secret.exists() or public.exists()):
            write_key(secret, bytes(SigningKey.generate()))
        if not secret.exists():
            raise InputError(f"{secret} is missing; only the holder of the fleet key can sign")
        self._key = SigningKey(raw_key(read_secret(secret)))
        self._public = bytes(self._key.verify_key)
        if not public.exists():
            write_key(public, self._public)
        if raw_key(read_key(public)) != self._public:
            raise InputError(f"{secret} does not belong to {public}")

    def certify(self, folder: Path, name: str, weight: float) -> bytes:
        """Returns the content of a node's .certificate file. Its .public file is in `folder`."""
        key = raw_key(read_key(public := key_path(folder, name, "public")))
        if key in read_revocations(self._folder, self._public).keys:
            raise InputError(f"{public} is revoked; remove the node's files to make it a new key")
        return self._signed(Certificate(node=name, key=key, weight=float(weight)))

    def revoke(self, names: list[str]) -> bytes:
        """Returns the new content of the revocations file."""
        keys = read_revocations(self._folder, self._public).keys
        for name in names:
            path = key_path(self._folder, name, "certificate")
            keys = [*keys, _read(path, Certificate, self._public).key]
        if len(keys := list(dict.fromkeys(keys))) > MAX_REVOKED:
            raise InputError(f"a fleet key can revoke at most {MAX_REVOKED:,} keys; make a new one")
        return self._signed(Revocations(keys=keys))

    def _signed(self, unsigned: Signed) -> bytes:
        signature = self._key.sign(unsigned.content()).signature
        return msgspec.json.encode(msgspec.structs.replace(unsigned, signature=signature)) + b"\n"


def _read[Kind: Signed](path: Path, kind: type[Kind], fleet_key: bytes) -> Kind:
    try:
        signed = msgspec.json.decode(path.read_text("utf-8-sig"), type=kind)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; `dacnode keygen` makes it") from None
    except ValueError as error:
        raise InputError(f"{path} is not as `dacnode keygen` wrote it: {error}") from None
    if not signed.is_from(fleet_key):
        raise InputError(f"{path} has been edited, or is signed by another fleet's key")
    return signed
