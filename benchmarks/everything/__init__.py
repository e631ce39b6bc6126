"""Times every page, API route, command and kind of job. `python -m benchmarks.everything --help`."""
