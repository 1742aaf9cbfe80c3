"""What a topology refers to outside itself: data files, Python modules and packages."""

import ast
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, get_args

import msgspec

from dacnode.data.formats import DataFile
from dacnode.errors import InputError
from dacnode.learning.policy_file import policy_in
from dacnode.settings.base import FilePath, ImportPath, Settings, is_import_path
from dacnode.settings.tasks import Gymnasium
from dacnode.testbed.manifest import is_generated
from dacnode.topology.topology import Topology

Key = tuple[str, ...]
KEYS = "/keys"
_SECRET_FILES = ("mqtt", "key_file"), ("mqtt", "password_file")
_IN_EVERY_IMAGE = {"dacnode", "aiomqtt", "paho", "msgpack", "msgspec", "numpy", "yaml", "zmq"}
_IN_EVERY_IMAGE |= {"charset_normalizer", "nacl"}
_EXTRA_OF = {"gymnasium": "gym", "scipy": "analysis"}
_MANIFESTS = "compose.yaml", "fleet.yaml"
_LEFT_BEHIND = "__pycache__", "keys", ".*", "*.secret", "*.so", "*.pyd"


class Dependencies:
    """The files, secrets and packages that a topology needs on another machine."""

    def __init__(self, topology: Topology, also: Sequence[Path] = ()) -> None:
        self.files: dict[str, Path] = {}
        """By the path that each is to have beside the topology."""
        self.secrets: dict[str, Path] = {}
        """By their names among a node's keys. They are never copied with the rest."""
        self.extras: set[str] = set()
        self.foreign: set[str] = set()
        """Imported modules that neither lie beside the topology nor come with dacnode."""
        self._topology = topology
        self._folders = topology.folder, Path.cwd()
        self._seen: set[str] = set()
        self._moved: dict[Key, dict[Path, str]] = {}
        for path in also:
            self._add_beside(path)
        fleet = topology.fleet
        for settings in {id(each): each for each in (fleet, *topology.nodes.values())}.values():
            for key, kind, value in _references(settings):
                if kind is Gymnasium:
                    self.extras.add("gym")
                if kind is not FilePath:
                    self._add_module(value.rpartition(":")[0])
                elif key != ("security", "keys"):
                    self._moved.setdefault(key, {})[Path(value)] = self._add_data(key, Path(value))
        private = {path.resolve() for path in self.secrets.values()}
        self.files = {k: path for k, path in self.files.items() if path.resolve() not in private}

    def repoint(self, written: dict[str, Any]) -> None:
        """Makes a fleet's or a node's settings, as written, name the copies."""
        for (*parents, last), moved in self._moved.items():
            place: Any = written
            for parent in parents:
                place = place.get(parent) or {}
            if place.get(last) is not None:
                source = self._topology.folder / Path(str(place[last])).expanduser()
                place[last] = moved.get(source, place[last])

    def _add_data(self, key: Key, path: Path) -> str:
        if key[-1] == "file" or (key == ("baseline",) and path.is_file()):
            if DataFile(path).needs_extra:
                self.extras.add("data")
            if path.is_dir():
                home = f"files/{len(self.files) + 1}-folder/{path.name}"
                self.files |= {f"{home}/{k.relative_to(path)}": k for k in files_under(path)}
                return home
        path = policy_in(path)
        if not path.is_file():
            raise InputError(f"{self._topology.source}: {'.'.join(key)}: there is no file {path}")
        if key in _SECRET_FILES:
            self.secrets[name := f"{'.'.join(key)}.secret"] = path
            return f"{KEYS}/{name}"
        number = 1
        while self.files.setdefault(name := f"files/{number}/{path.name}", path) != path:
            number += 1
        return name

    def _add_beside(self, path: Path) -> None:
        if not path.exists():
            raise InputError(f"--with {path}: there is no such file or folder")
        path = path.parent.resolve() / path.name if path.is_file() else path.resolve()
        homes = [home.resolve() for home in self._folders if path.is_relative_to(home.resolve())]
        self._add_tree(path, homes[0] if homes else path.parent)

    def _add_tree(self, path: Path, home: Path) -> None:
        for file in files_under(path):
            self.files[file.relative_to(home).as_posix()] = file
            if file.suffix == ".py":
                for module in _imports(file):
                    self._add_module(module)

    def _add_module(self, module: str) -> None:
        top = module.removesuffix(".py").replace("/", ".").partition(".")[0]
        if not top or top in self._seen or top in sys.stdlib_module_names or top in _IN_EVERY_IMAGE:
            return
        self._seen.add(top)
        if top in _EXTRA_OF:
            self.extras.add(_EXTRA_OF[top])
            return
        for home in self._folders:
            for path in home / f"{top}.py", home / top:
                if path.exists():
                    self._add_tree(path, home)
                    return
        self.foreign.add(top)


def files_under(path: Path) -> Iterator[Path]:
    """A file itself, or a folder's files without keys, hidden files, builds and testbeds."""
    if path.is_file():
        yield path
    elif path.is_dir() and not any(is_generated(path / name) for name in _MANIFESTS):
        for child in sorted(path.iterdir()):
            if not any(map(child.match, _LEFT_BEHIND)):
                yield from files_under(child)


def _references(settings: Settings, parents: Key = ()) -> Iterator[tuple[Key, Any, str]]:
    """By the schema, so that a new setting that names a file is carried along too."""
    if isinstance(settings, Gymnasium):
        yield (*parents, "id"), Gymnasium, settings.id
    for field in msgspec.structs.fields(settings):
        key, value = (*parents, field.encode_name), getattr(settings, field.name)
        if isinstance(value, Settings):
            yield from _references(value, key)
        elif isinstance(value, str):
            kinds = field.type, *get_args(field.type)
            if ImportPath in kinds and is_import_path(value):
                yield key, ImportPath, value
            elif FilePath in kinds:
                yield key, FilePath, value


def _imports(file: Path) -> Iterator[str]:
    try:
        tree = ast.parse(file.read_bytes(), file)
    except SyntaxError, ValueError:
        return  # if the task needs this file, checking the topology has already said so
    for statement in ast.walk(tree):
        if isinstance(statement, ast.Import):
            yield from (alias.name for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
            yield statement.module
