"""The models that this process has loaded. Only a request that runs one pays for importing torch."""

from collections import OrderedDict
from pathlib import Path
from threading import Lock
from typing import Any

from worker.artifacts import local_folder
from worker.models import Run

KEPT = 8

_models: OrderedDict[object, Any] = OrderedDict()
_table = Lock()
_loading = Lock()  # apart from _table, so that a loaded model never waits for one that is loading


def loaded(run: Run) -> Any:
    """The run's ConversationModel or Classifier. Threads share it, and none changes it."""
    key = run.pk, run.created_at  # a restored backup gives an id out again
    if (model := _recall(key)) is not None:
        return model
    with _loading:
        if (model := _recall(key)) is None:
            model = _load(run.family, local_folder(run))
            with _table:
                _models[key] = model
                if len(_models) > KEPT:
                    _models.popitem(last=False)
    return model


def _recall(key: object) -> Any:
    with _table:
        if key in _models:
            _models.move_to_end(key)
        return _models.get(key)


def _load(family: str, folder: Path) -> Any:
    if family == "classifier":
        from modeling.you.classifier import Classifier

        return Classifier.load(folder)
    from modeling.conversation.artifact import load
    from modeling.conversation.tokens import tokenize

    tokenize("?")  # imports NLTK now, under the lock, and not in the middle of the first reply
    return load(folder)
