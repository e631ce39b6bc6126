import pytest

from annotation.formats.archives import sources_at
from annotation.formats.base import Reading
from annotation.formats.reader import read_sources


@pytest.fixture
def load(tmp_path):
    """load({"a.csv": content}): the conversations in those files; one is picked, several make a folder."""

    def run(files, **choices):
        folder = tmp_path / str(len(list(tmp_path.iterdir()))) / "in"
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        run.reading = Reading(**choices)
        path = folder / next(iter(files)) if len(files) == 1 else folder
        return list(read_sources(sources_at([path]), run.reading))

    return run


@pytest.fixture
def said(load):
    """As `load`, but each conversation as its "speaker: text" lines."""
    return lambda files, **choices: [
        [f"{t.speaker}: {t.text}" for t in c.turns] for c in load(files, **choices)
    ]
