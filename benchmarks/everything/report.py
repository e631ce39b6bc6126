"""The timings as Markdown, worst first."""

from collections.abc import Iterator, Mapping

from benchmarks.everything.store import Timing

Timings = Mapping[tuple[str, int], Mapping[str, Timing]]  # by database and size, then by name
_LINEAR = 1.3  # how much faster than the corpus a time may grow, given noise and logarithms


def markdown(timings: Timings) -> Iterator[str]:
    databases = list(dict.fromkeys(database for database, _ in timings))
    sizes = sorted({size for _, size in timings})
    small, large = sizes[0], sizes[-1]
    pairs = {
        name: [(timings[db, small].get(name), timings[db, large].get(name)) for db in databases]
        for name in dict.fromkeys(name for found in timings.values() for name in found)
    }

    def badness(name: str) -> float:
        return max((_badness(*pair, large / small) for pair in pairs[name]), default=0)

    problems = {
        f"- `{t.name}`: {t.problem}" for found in timings.values() for t in found.values() if t.problem
    }
    if problems:
        yield from ["## Not timed", "", *sorted(problems), ""]
    for title, bounded in ("With a target", True), ("As large as their work", False):
        names = [name for name in pairs if any(t and bool(t.target) == bounded for _, t in pairs[name])]
        over = sum(badness(name) > 1 for name in names)
        fault = "are over it" if bounded else "grow faster than the corpus"
        yield f"## {title}: {over} of {len(names)} {fault}\n"
        columns = [f"{db}: {what}" for db in databases for what in ("time", "growth", "MB")]
        yield _row(["What", "Target", *columns, "Queries"])
        yield _row(["---", *["--:"] * (len(columns) + 2)])
        for name in sorted(names, key=lambda name: (-badness(name), name)):
            last = next(t for _, t in pairs[name] if t)
            cells = [cell for pair in pairs[name] for cell in _cells(*pair)]
            queries = "" if last.queries is None else str(last.queries)
            yield _row([f"`{name}`", _duration(last.target) if last.target else "", *cells, queries])
        yield ""
    yield (
        f"Times are at {large:,} conversations, and growth is against {small:,}. A request's time is the "
        "median of up to three after a first, which is in brackets where it was much slower. MB is a "
        "process's peak memory, or what a request adds to that; PostgreSQL's own is not counted."
    )


def _badness(small: Timing | None, large: Timing | None, factor: float) -> float:
    if not large or large.problem:
        return 0
    if large.target:
        return large.seconds / large.target
    return large.seconds / small.seconds / factor / _LINEAR if small and small.seconds else 0


def _cells(small: Timing | None, large: Timing | None) -> list[str]:
    if not large or large.problem:
        return ["", "", ""]
    time = _duration(large.seconds)
    if large.first and large.target and large.first > max(2 * large.seconds, large.target):
        time += f" ({_duration(large.first)})"
    growth = f"{large.seconds / small.seconds:.1f}×" if small and small is not large and small.seconds else ""
    return [time, growth, f"{large.megabytes:,.0f}"]


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"
