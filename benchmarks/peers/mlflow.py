"""MLflow's tracking server, on SQLite."""

import json
import os
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from benchmarks.peers.peer import Peer


class MLflow(Peer):
    name, venv, requirements = "MLflow", "mlflow", ["mlflow==3.19.0"]

    def start(self) -> None:
        self.environment |= {
            "MLFLOW_DISABLE_TELEMETRY": "true",
            "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
        }
        address = ("--host", "127.0.0.1", "--port", self.port, "--workers", os.cpu_count())
        self.serve("mlflow", "server", *address, "--backend-store-uri", "sqlite:///mlflow.db")
        self.experiment = self.post("experiments/create", name="runs")["experiment_id"]

    def post(self, path: str, **body: Any) -> Any:
        return self.call("POST", f"/api/2.0/mlflow/{path}", json=body)

    def add_run(self, name: str, settings: dict[str, Any], metrics: dict[str, float]) -> str:
        run = self.post("runs/create", experiment_id=self.experiment, run_name=name)["run"]["info"]["run_id"]
        self.post(
            "runs/log-batch",
            run_id=run,
            params=[{"key": key, "value": str(value)} for key, value in settings.items()],
            metrics=[
                {"key": key.replace("@", "_"), "value": value, "timestamp": 0}
                for key, value in metrics.items()
            ],
        )
        return run

    def list_runs(self) -> None:
        assert self.post("runs/search", experiment_ids=[self.experiment])["runs"]

    def comparison(self, runs: Sequence[str]) -> str:
        query = f"runs={quote(json.dumps(runs))}&experiments={quote(json.dumps([self.experiment]))}"
        return f"{self.url}/#/compare-runs?{query}"
