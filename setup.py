"""Compiles each module that has a .pxd file beside it. With no C compiler they run interpreted."""

import os
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_py import build_py

SHARED = "dacnode.learning._cython"  # one copy of the code that every extension needs
VECTORISED = tuple(
    f"dacnode.learning.{name}"
    for name in (
        *("shared", "tracking", "linear.actor_step", "linear.learner"),
        *("neural.perceptron", "neural.optimiser", "neural.scales", "neural.memory"),
        *("neural.discrete", "neural.continuous"),
    )
)

Path("build").mkdir(exist_ok=True)
extensions = cythonize(
    [Extension(SHARED, ["build/_cython.c"])]
    + [str(path.with_suffix(".py")) for path in sorted(Path("dacnode").rglob("*.pxd"))],
    shared_utility_qualified_name=SHARED,
    build_dir="build",
    quiet=True,
    compiler_directives={
        "language_level": 3,
        "annotation_typing": False,  # the annotations are for mypy; C types are in the .pxd
        "auto_pickle": False,
        "infer_types": True,
        "boundscheck": False,
        "wraparound": False,
        "initializedcheck": False,
        "cdivision": True,
    },
)
for extension in extensions:
    extension.optional = True  # cythonize() drops this when it is set beforehand
    # No fused multiply-adds: compiled and interpreted runs give the same bits.
    extension.extra_compile_args = [
        "-O3" if extension.name.startswith(VECTORISED) else "-O2",
        "-g0",
        "-fno-math-errno",
        "-fno-trapping-math",
        "-ffp-contract=off",
        *os.environ.get("DACNODE_CFLAGS", "").split(),  # unlike CFLAGS, these have the last word
    ]


class WithExamples(build_py):
    """Adds topologies/ for `dacnode examples`, and what `dacnode compose` builds its image with."""

    def run(self):
        super().run()
        package = Path(self.build_lib, "dacnode")
        private = shutil.ignore_patterns("__pycache__", "keys", "*.secret")
        shutil.copytree("topologies", package / "examples", ignore=private, dirs_exist_ok=True)
        for name in "pyproject.toml", "setup.py", "README.md", "docker/Dockerfile":
            (package / "recipe" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(name, package / "recipe" / name)


setup(
    ext_modules=extensions,
    options={"build_ext": {"parallel": os.cpu_count()}},
    cmdclass={"build_py": WithExamples},
)
