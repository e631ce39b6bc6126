"""Running the paper's experiments on a corpus."""

from typing import TYPE_CHECKING

import msgspec
from django.urls import reverse

from annotation import stored
from annotation.models import Corpus
from modeling.dialogue import Conversation
from worker.kinds import Kind
from worker.models import PaperReport

if TYPE_CHECKING:
    from worker.attempt import Attempt


def write(attempt: Attempt) -> None:
    from modeling.you.report import report

    other = Corpus.objects.filter(pk=attempt.params["other"]).first()
    others = {other.name: _labelled(other)} if other else None
    content = msgspec.to_builtins(report(_labelled(attempt.corpus), others, attempt.progress))
    with attempt.commit() as result:
        made = PaperReport.objects.create(corpus=attempt.corpus, other=other, content=content)
        result.update(report=made.pk, summary="The report is ready.")


def _labelled(corpus: Corpus) -> list[Conversation]:
    with_gold = corpus.mentions.exclude(gold="").values("conversation")
    return list(stored.conversations(corpus, corpus.conversations.filter(pk__in=with_gold)))


PAPER_REPORT = Kind(
    "paper-report",
    "training",
    write,
    result_url=lambda job: f"{reverse('classifiers', args=[job.corpus_id])}?report={job.result['report']}",
)
