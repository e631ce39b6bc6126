"""Asking for the jobs around classifiers. Whatever is quick to check is checked before anything is queued."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import cast

from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import Exists, OuterRef, QuerySet

from annotation import recordings
from annotation.access import Actor, Right, corpora_for, require
from annotation.models import Corpus, Mention
from modeling.errors import InputError
from modeling.models import get_model
from modeling.progress import Progress
from modeling.you.settings import SvmSettings
from worker import jobs, storage
from worker.foreground import run_now
from worker.kinds.audio import AUDIO
from worker.kinds.paper_report import PAPER_REPORT
from worker.kinds.predict import PREDICT
from worker.models import Job, Run
from worker.runs import runs_for
from worker.training import Request, checked_settings


def require_classifier(run: Run) -> None:
    if run.family != "classifier":
        raise InputError(f"Run {run.pk} is a conversation model, not a “you” classifier.")


def require_predictor(run: Run) -> None:
    require_classifier(run)
    _settings(run).check_can_predict()


def _settings(run: Run) -> SvmSettings:
    return cast(SvmSettings, run.definition.settings.parse(run.settings))


def predictors(actor: Actor, corpus: Corpus) -> list[Run]:
    """The runs that can predict: the corpus's own first, and among those the newest."""
    runs = runs_for(actor).filter(family="classifier").select_related("corpus").defer("curves", "checksums")
    usable = (run for run in runs if not _settings(run).oracle)
    return sorted(usable, key=lambda run: run.corpus_id != corpus.pk)


def apply(actor: Actor, run: Run, corpus: Corpus) -> Request:
    require(actor, corpus, Right.MANAGE)
    require(actor, run.corpus, Right.SEE_LABELS)
    require_predictor(run)
    if not corpus.mention_count:
        raise InputError(f"“{corpus.name}” has no mention of “you” to classify.")
    return Request(actor, PREDICT, corpus, {"run": run.pk}, f"Apply {run.title}")


def other_corpora(actor: Actor, corpus: Corpus) -> QuerySet[Corpus]:
    """Those that section 8 of the report could train and test on."""
    with_gold = Mention.objects.filter(corpus=OuterRef("pk")).exclude(gold="")
    return (
        corpora_for(actor, Right.SEE_LABELS).exclude(pk=corpus.pk).filter(Exists(with_gold)).order_by("name")
    )


def report(actor: Actor, corpus: Corpus, other: Corpus | None = None) -> Request:
    require(actor, corpus, Right.MANAGE)
    checked_settings(actor, corpus, get_model("svm"), {})
    if other and not other_corpora(actor, corpus).filter(pk=other.pk).exists():
        raise InputError("The second corpus must be another one, with gold labels that you may see.")
    return Request(actor, PAPER_REPORT, corpus, {"other": other and other.pk}, "Reproduce the paper’s tables")


def attach_audio(
    actor: Actor, corpus: Corpus, files: Sequence[File], key: str = "", progress: Progress | None = None
) -> Job:
    """Queue the job or, given `progress`, do it now."""
    require(actor, corpus, Right.MANAGE)
    names = [PurePath(file.name or "").name for file in files]
    conversations = recordings.match(corpus, names, key)
    upload = storage.new_folder("uploads")
    for number, file in enumerate(files):
        default_storage.save(f"{upload}/{number}", file)
    request = Request(
        actor,
        AUDIO,
        corpus,
        {"corpus": corpus.pk, "files": list(zip(names, conversations, strict=True))},
        "Attach audio",
    )
    return run_now(*request, progress, upload=upload) if progress else jobs.submit(*request, upload=upload)
