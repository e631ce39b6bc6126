"""Timings beside peers and plain baselines. Run one as `python -m benchmarks.NAME`."""
