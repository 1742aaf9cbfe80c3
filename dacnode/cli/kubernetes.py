"""`dacnode kubernetes`: manifests for a topology."""

import re
import shlex
from argparse import ArgumentParser, Namespace

from dacnode.cli.containers import add_container_options, name_of_file, read_bundle
from dacnode.cli.options import out_folder
from dacnode.errors import InputError
from dacnode.testbed.kubernetes import Manifests


def add_arguments(parser: ArgumentParser) -> None:
    add_container_options(parser)
    parser.add_argument(
        "--image",
        help="where the cluster finds the image; default: a name for one loaded into it by hand",
    )


def run(arguments: Namespace) -> None:
    if arguments.image is not None and not re.fullmatch(r"[a-z0-9][\w./:@-]*", arguments.image):
        raise InputError(f"--image {arguments.image}: write it as registry/name:tag")
    name = arguments.name or name_of_file(arguments)
    bundle = read_bundle(arguments, host=lambda service: f"{name}-{service}")
    image = arguments.image or f"localhost/dacnode-{name}:{bundle.digest()}"
    manifests = Manifests(bundle, name, image)
    out = out_folder(arguments)
    manifests.write(out)
    source, secrets, fleet = (
        shlex.quote(str(out / each)) for each in ("image", "keys/secrets.yaml", "fleet.yaml")
    )
    print(f"wrote manifests for {len(bundle.services)} nodes. Build the image and apply them:")
    print(f"  docker build -t {image} {source}")
    print(
        f"  docker push {image}"
        if arguments.image
        else f"  kind load docker-image {image}  # or give --image, and push it"
    )
    print(f"  kubectl apply --server-side -f {secrets} -f {fleet}")
