import pytest

from modeling.models import Workspace, get_model


@pytest.fixture
def train(tmp_path):
    """train(conversations, "svm", task="all") -> Outcome, with the artifact in tmp_path."""

    def run(conversations, name="svm", **values):
        model = get_model(name)
        return model.train(
            conversations, model.settings.parse(values), Workspace(tmp_path, cache=tmp_path / "cache")
        )

    return run


@pytest.fixture
def evaluate(tmp_path):
    def run(conversations, split="test", scorer=None):
        return get_model("svm").evaluate(conversations, split, scorer, Workspace(tmp_path))

    return run
