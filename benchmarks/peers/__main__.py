"""Install each peer in a venv under DEIXIS_PEERS, and prepare its store of items."""

import argparse
import subprocess

from benchmarks.peers.doccano import Doccano
from benchmarks.peers.label_studio import LabelStudio
from benchmarks.peers.mlflow import MLflow
from benchmarks.peers.potato import Potato

parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
parser.add_argument("--quick", action="store_true", help="stores for the benchmarks' --quick runs")
parser.add_argument("--python", default="python3.11", help="for the peers, some of which need an old one")
options = parser.parse_args()
count = 1000 if options.quick else 100_000

for peer, sizes in ((LabelStudio, (0, count)), (Potato, (count,)), (Doccano, (count,)), (MLflow, ())):
    if not (peer.programs() / peer.venv).exists():
        subprocess.run([options.python, "-m", "venv", peer.programs().parent], check=True)
        subprocess.run([peer.programs() / "pip", "install", "--quiet", *peer.requirements], check=True)
    for size in sizes:
        peer.store(size)
    print(f"{peer.title()} is ready.", flush=True)
