"""The work of a `generate` or `study` job."""

from collections.abc import Iterator, Sequence
from typing import Any

from modeling.conversation import reply_report
from modeling.conversation.artifact import load
from modeling.conversation.contexts import SHOWN_TURNS, Context
from modeling.conversation.decoding import LARGEST_SEED
from modeling.conversation.detokenization import as_a_model_writes
from modeling.conversation.generation import reply_in_each_role
from modeling.conversation.reply_report import Said
from modeling.errors import InputError
from modeling.progress import Progress, stage
from worker.artifacts import local_folder
from worker.attempt import Attempt
from worker.held_out import splits_of, unseen_by
from worker.models import Prompt, ReplySet, Run


def write_replies(attempt: Attempt) -> None:
    if not (replies := ReplySet.objects.filter(pk=attempt.params["replies"]).first()):
        raise InputError("The report or study that these replies were for has been deleted.")
    runs = [_run(each["id"]) for each in replies.runs]
    classifier = attempt.params["classifier"] and _run(attempt.params["classifier"])
    held_out = unseen_by(runs[0])
    contexts = [Context(held_out[key], cut) for key, cut in attempt.params["contexts"]]
    prompts = [_prompt(replies, position, context) for position, context in enumerate(contexts)]
    share = (1 if replies.blind else 0.9) / len(runs)
    for i, run in enumerate(runs):
        _reply(run, replies, prompts, contexts, stage(attempt.progress, i * share, (i + 1) * share))
    if not replies.blind:
        attempt.progress(0.9, "Measuring the replies")
        replies.report = list(_report(replies, prompts, contexts, runs[0], classifier))
        replies.classifier = f"{classifier.title}, trained on {classifier.corpus.name}" if classifier else ""
    with attempt.commit() as result:
        Prompt.objects.bulk_create(prompts, batch_size=500)
        replies.ready = True
        replies.save(update_fields=["ready", "report", "classifier"])
        result.update(replies=replies.pk, summary=f"The replies to {len(prompts):,} contexts are written.")


def _run(pk: int) -> Run:
    if not (run := Run.objects.filter(pk=pk).first()):
        raise InputError(f"Run {pk} has been deleted.")
    return run


def _prompt(replies: ReplySet, position: int, context: Context) -> Prompt:
    assert context.truth
    return Prompt(
        reply_set=replies,
        position=position,
        conversation=context.conversation.id,
        cut=context.cut,
        seed=(replies.seed + position) % (LARGEST_SEED + 1),
        turns=[{"speaker": t.speaker, "role": t.role, "text": t.text} for t in context.turns[-SHOWN_TURNS:]],
        role=context.truth.role,
        text=as_a_model_writes(context.truth.text) if replies.blind else context.truth.text,
        replies=[],
    )


def _reply(
    run: Run, replies: ReplySet, prompts: Sequence[Prompt], contexts: Sequence[Context], progress: Progress
) -> None:
    model, decoding = load(local_folder(run)), replies.method
    for prompt, context in zip(prompts, contexts, strict=True):
        progress(prompt.position / len(prompts), "Writing replies")
        by_role = reply_in_each_role(model, context.turns, replies.roles, decoding, prompt.seed)
        prompt.replies.append({role: reply.text for role, reply in by_role.items()})


def _report(
    replies: ReplySet,
    prompts: Sequence[Prompt],
    contexts: Sequence[Context],
    run: Run,
    classifier: Run | None,
) -> Iterator[dict[str, Any]]:
    from modeling.conversation.role_recognition import role_recogniser
    from modeling.you.classifier import Classifier

    pairs = list(zip(prompts, contexts, strict=True))
    sources = [({"id": None, "title": "Human turns"}, [Said(c, p.role, p.text) for p, c in pairs])] + [
        (each, [Said(c, *reply) for p, c in pairs for reply in p.replies[i].items()])
        for i, each in enumerate(replies.runs)
    ]
    recogniser = role_recogniser(splits_of(run).train, replies.roles, replies.seed)
    you = Classifier.load(local_folder(classifier)) if classifier else None
    for source, said in sources:
        for role, figures in reply_report.describe(said, replies.roles, recogniser, you).items():
            stored = {name: figure.as_dict() for name, figure in figures.items()}
            yield {"source": source["title"], "run": source["id"], "role": role, "figures": stored}
