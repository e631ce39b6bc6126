"""Install each peer in a venv under DEIXIS_PEERS, and prepare its store of items."""

import argparse
import subprocess
import venv

from benchmarks.peers.doccano import Doccano
from benchmarks.peers.label_studio import LabelStudio
from benchmarks.peers.mlflow import MLflow
from benchmarks.peers.potato import Potato

parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
parser.add_argument("--quick", action="store_true", help="stores for the benchmarks' --quick runs")
count = 1000 if parser.parse_args().quick else 100_000

for peer, sizes in ((LabelStudio, (0, count)), (Potato, (count,)), (Doccano, (count,)), (MLflow, ())):
    if not (peer.programs() / peer.venv).exists():
        venv.create(peer.programs().parent, with_pip=True)
        subprocess.run([peer.programs() / "pip", "install", "--quiet", *peer.requirements], check=True)
    for size in sizes:
        peer.store(size)
    print(f"{peer.title()} is ready.", flush=True)
