"""Whether another node belongs to this fleet, and the seal on what passes between the two."""

from nacl.public import Box, PrivateKey, PublicKey

from dacnode.consensus.wire import VERSION
from dacnode.peering.messages import Hello
from dacnode.topology.certificates import Credentials, Revocations


class Admission:
    """Without `credentials`, it takes any node's word, and seals nothing."""

    def __init__(
        self, name: str, identity: tuple[int, int], weight: float, credentials: Credentials | None
    ) -> None:
        """`identity` is the fleet's and the layout's."""
        self.name, self._identity, self._weight = name, identity, weight
        self._credentials = credentials
        self._secret = credentials and PrivateKey(credentials.secret)
        self.revocations = credentials.revocations if credentials else Revocations()

    def hello(self, token: bytes, answers: bytes | None) -> Hello:
        certificate = self._credentials.certificate if self._credentials else None
        return Hello(VERSION, *self._identity, self.name, self._weight, token, answers, certificate)

    def objection(self, hello: Hello) -> str | None:
        """Why its sender may not join, in words for the logs at both ends."""
        certificate, credentials = hello.certificate, self._credentials
        if hello.version != VERSION:
            return f"they speak versions {hello.version} and {VERSION} of the wire format"
        if (certificate is None) != (credentials is None):
            return "only one of them has a certificate; see `security.keys`"
        if certificate and credentials:
            if not certificate.is_from(credentials.fleet_key):
                return "their certificates are not signed by the same fleet key"
            if certificate.node != hello.name or hello.weight > certificate.weight:
                return "its certificate is for another id, or a lower weight"
            if self.is_revoked(hello):
                return f"the key of node {hello.name} is revoked"
        if hello.fleet != self._identity[0]:
            return "they are of different fleets (see `fleet`, `seed`, `defaults`)"
        if hello.layout != self._identity[1]:
            return "their shared parameters have different feature layouts"
        return "they have the same id" if hello.name == self.name else None

    def is_revoked(self, hello: Hello) -> bool:
        return hello.certificate is not None and hello.certificate.key in self.revocations.keys

    def box(self, hello: Hello) -> Box | None:
        if self._secret is None or hello.certificate is None:
            return None
        return Box(self._secret, PublicKey(hello.certificate.key))

    def take(self, revocations: Revocations) -> bool:
        """Returns whether they are newer than those that it had, and genuine."""
        if self._credentials is None or len(revocations.keys) <= len(self.revocations.keys):
            return False
        if is_genuine := revocations.is_from(self._credentials.fleet_key):
            self.revocations = revocations
        return is_genuine
