"""Every page and API route that reads, as the benchmark asks for it, before and after the store grows."""

from pkgutil import resolve_name

from django.core.management import call_command

from annotation import sample
from benchmarks.everything import corpus, furnishing, requesting, steps

MOST = 30  # a query for each row of the shortest full page would pass this
SKIPPED = 4  # queries that an empty page does without; fewer than the people, jobs or rows that are added


def query_counts():
    with requesting.furnished() as ids:
        client = furnishing.signed_in()
        calls = [call for call in requesting.every_call(ids)[0] if call.method == "GET"]
        answers = {call.address: requesting.ask(client, call, ids) for call in calls}
    assert {address: problem for address, (_, _, problem) in answers.items() if problem} == {}
    return {address: queries for address, (_, queries, _) in answers.items()}


def test_no_route_makes_more_queries_for_more_rows(db, tmp_path):
    file = tmp_path / "corpus.jsonl"
    corpus.write(sample.FILE, 40, file, labelled=0.8)
    for step in steps.FURNISHING:
        name, *arguments = step.words(home=tmp_path, corpus=file, turns=1)
        if step.title:
            resolve_name(f"benchmarks.everything.{name}")(*arguments)
        elif name == "apply":  # ids do not start again in a test's database
            call_command(name, furnishing.main_corpus().runs.latest("pk").pk)
        else:
            call_command(name, *arguments)
    before = query_counts()

    corpus.write(sample.FILE, 200, file, labelled=0.8)
    call_command("import", file, corpus="main")
    furnishing.label(*(f"person{number}" for number in range(SKIPPED + 1)))
    for _ in range(SKIPPED + 1):
        furnishing.upload()
    after = query_counts()

    assert len(after) > 150
    assert {at: (before[at], n) for at, n in after.items() if n > before[at] + SKIPPED} == {}
    assert {address: count for address, count in after.items() if count > MOST} == {}
