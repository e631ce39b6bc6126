"""Label Studio, Potato, doccano and MLflow, each run from its own venv on loopback, with telemetry off.

DEIXIS_PEERS names the folder of those venvs; `python -m benchmarks.peers` fills it.
"""
