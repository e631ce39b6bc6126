"""Install each peer in a venv under DEIXIS_PEERS, and prepare its store of items."""

import argparse
import subprocess
import venv

from benchmarks.peers.doccano import Doccano
from benchmarks.peers.label_studio import LabelStudio
from benchmarks.peers.potato import Potato

parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
parser.add_argument("--items", type=int, default=100_000)
count = parser.parse_args().items

for peer in (LabelStudio, Potato, Doccano):
    if not (peer.programs() / peer.venv).exists():
        venv.create(peer.programs().parent, with_pip=True)
        subprocess.run([peer.programs() / "pip", "install", "--quiet", *peer.requirements], check=True)
    print(f"{peer.name}: {peer.store(count)}", flush=True)
