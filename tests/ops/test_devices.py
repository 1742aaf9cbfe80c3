import contextlib
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import yaml

from dacnode.testbed.ports import reserve_port
from support import ROOT, background, command, eventually, logged, needs, read_lines, write_topology

UNIT = (ROOT / "docker/dacnode@.service").read_text()


@needs("systemd-analyze")
def test_systemd_has_nothing_to_say_about_the_unit():
    Path("dacnode@.service").write_text(UNIT.replace("/opt/dacnode/bin/dacnode", sys.executable))
    verify = ["systemd-analyze", "verify", "./dacnode@3.service"]
    done = subprocess.run(verify, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "dacnode" not in done.stderr


def test_the_guides_fleet_runs_by_the_units_command_with_keys_made_on_each_device():
    fleet = yaml.safe_load(
        re.search("```yaml\n(.*?)```", (ROOT / "docs/operations.md").read_text(), re.S)[1]
    )
    words = re.search("ExecStart=(.*)", UNIT)[1].split()[1:]
    with contextlib.ExitStack() as stack:
        for node in fleet["nodes"].values():
            bind = reserve_port(stack)
            node |= {
                "address": f"tcp://localhost:{bind.port}",
                "bind": f"tcp://{bind}",
                "metrics": "off",
            }
        for name in "123":
            Path(name, "etc/dacnode").mkdir(parents=True)
            command(
                "keygen", write_topology(fleet, f"{name}/etc/dacnode/topology.yaml"), "--id", name
            )
        for name in "123":
            for other in set("123") - {name}:
                shutil.copy(
                    f"{name}/etc/dacnode/keys/node-{name}.public", f"{other}/etc/dacnode/keys"
                )
        nodes = [
            stack.enter_context(
                background(*(w.replace("%I", name).replace("=/", f"={name}/") for w in words))
            )
            for name in "123"
        ]
        folder = "1/var/lib/dacnode/node-1"

        def heard():
            history = read_lines(f"{folder}/history.jsonl")
            return history and all(link["received"] for link in history[-1]["neighbours"].values())

        eventually(heard)
        nodes[0].send_signal(signal.SIGHUP)
        eventually(lambda: logged(folder, "reloaded"))
        nodes[0].terminate()
        assert nodes[0].wait(20) == 0
