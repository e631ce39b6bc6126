import json
from collections import Counter

import pytest

from tests.crowd import label_during_import
from tests.installation import Installation


def conversations(path, numbers):
    turns = ([{"speaker": "A", "text": f"can you see {n} {t}"} for t in range(10)] for n in numbers)
    path.write_text("\n".join(json.dumps({"turns": each}) for each in turns))
    return path


@pytest.mark.once
def test_twenty_annotators_during_an_import_neither_collide_nor_lose_a_label(tmp_path):
    site = Installation(tmp_path / "home")
    site.json("import", conversations(tmp_path / "first.jsonl", range(100)), "--corpus", "talk")
    more = conversations(tmp_path / "more.jsonl", range(100, 2000))
    try:
        site.start()
        outcome = label_during_import(site, 1, (more, "--corpus", "talk"), pause=0.1)
    finally:
        site.stop()
    assert outcome.errors == []
    assert len(outcome.given) >= 100
    assert sorted(outcome.stored) == sorted(outcome.given.items())
    assert max(Counter(mention for mention, _ in outcome.given.values()).values()) == 2
