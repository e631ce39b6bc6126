"""Starting a peer, and keeping its store of items for the next run."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import requests

from benchmarks.peers.items import peer_items
from tests.installation import free_port, wait_for

USERNAME, PASSWORD = "annotator1@example.org", "only for this benchmark"


def peers_folder() -> Path:
    if not os.environ.get("DEIXIS_PEERS"):
        raise SystemExit("Set DEIXIS_PEERS to a folder, then fill it with `python -m benchmarks.peers`.")
    return Path(os.environ["DEIXIS_PEERS"]).resolve()


class Peer:
    """`with Peer(home) as peer:` runs it on the data in `home`, which may be new."""

    name: str
    venv: str
    requirements: Sequence[str]  # the first is the peer itself, at an exact version

    def __init__(self, home: Path) -> None:
        home.mkdir(parents=True, exist_ok=True)
        self.home, self.port = home, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = requests.Session()
        self.http.trust_env = False
        self.environment = {"HOME": str(home), "PATH": f"{self.programs()}:/usr/bin:/bin", "LANG": "C.UTF-8"}
        self._processes = ExitStack()
        (home / "output.log").write_text("")

    def start(self) -> None:
        raise NotImplementedError

    def load(self, texts: Sequence[str]) -> None:
        """Import one item for each text, by the peer's own import, and wait until it is done."""
        raise NotImplementedError

    @classmethod
    def title(cls) -> str:
        return f"{cls.name} {cls.requirements[0].partition('==')[2]}"

    @classmethod
    def programs(cls) -> Path:
        return peers_folder() / cls.venv / "bin"

    @classmethod
    def store(cls, count: int) -> Path:
        """A home with `count` items and no labels, made on first use."""
        store = peers_folder() / "stores" / f"{cls.venv}-{count}"
        if not store.exists():
            draft = store.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            with cls(draft) as peer:
                peer.load(peer_items(count))
            draft.rename(store)
        return store

    @classmethod
    @contextmanager
    def prepared(cls, count: int) -> Iterator[Self]:
        """Running on a copy of its store, so that every run starts alike."""
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(cls.store(count), home := Path(folder) / "home")
            with cls(home) as peer:
                yield peer

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def stop(self) -> None:
        self._processes.close()

    def spawn(self, *command: object) -> subprocess.Popen:
        with (self.home / "output.log").open("a") as log:
            process = subprocess.Popen(
                list(map(str, command)),
                cwd=self.home,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._processes.callback(_end, process)
        return process

    def serve(self, *command: object) -> None:
        server = self.spawn(*command)

        def answers() -> bool:
            assert server.poll() is None, (self.home / "output.log").read_text()[-3000:]
            with suppress(requests.ConnectionError):
                return self.http.get(self.url, allow_redirects=False).status_code < 500
            return False

        wait_for(answers, 900)

    def call(self, method: str, path: str, **options: Any) -> Any:
        response = self.http.request(method, self.url + path, **options)
        assert response.ok, f"{self.name}: {path}: {response.status_code} {response.text[:500]}"
        return response.json() if "json" in response.headers.get("Content-Type", "") else response.text


def _end(process: subprocess.Popen) -> None:
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGTERM)
        try:
            process.wait(15)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
