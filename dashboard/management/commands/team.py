from typing import Any

from django.core.management.base import CommandParser
from django.urls import reverse

from annotation import invitations, progress, team
from annotation.access import corpus_named
from annotation.models import Membership
from dashboard.management.base import DeixisCommand
from dashboard.management.links import link_to


class Command(DeixisCommand):
    help = "Show a corpus's members and their progress; or invite, change or remove one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus")
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--invite", choices=Membership.Role.values, help="print a link for this role")
        action.add_argument("--role", metavar="NAME=ROLE", help="give an account a role")
        action.add_argument("--remove", metavar="NAME", help="take an account off the team; its labels stay")

    def run(self, **options: Any) -> dict[str, Any]:
        from dashboard.api.plan import TeamProgressSerializer

        corpus = corpus_named(options["corpus"])
        if options["invite"]:
            _, secret = invitations.invite(None, corpus, options["invite"])
            return {"link": link_to(reverse("join", args=[secret]))}
        if options["role"]:
            name, _, role = options["role"].partition("=")
            team.set_role(None, corpus, name, role.strip().lower())
        if options["remove"]:
            team.set_role(None, corpus, options["remove"], None)
        state = {"coverage": progress.coverage(None, corpus), "people": progress.people(None, corpus)}
        members = {member.user.username: member.role for member in team.members(None, corpus)}
        return {"members": members, **TeamProgressSerializer(state).data}

    def show(self, result: dict[str, Any]) -> None:
        if "link" in result:
            self.stdout.write(f"This link works once, within seven days:\n{result['link']}")
            return
        people = {person["annotator"]: person for person in result["people"]}
        rows = [
            (name, result["members"].get(name, "–"), *_figures(people.get(name)))
            for name in sorted({*result["members"], *people})
        ]
        self.table(("Name", "Role", "Labels", "Per minute", "Hidden checks", "Upheld", "Mix"), rows)
        self.stdout.write(
            "{filled:,} of {places:,} planned labels are given; "
            "{finished:,} of {mentions:,} mentions have all theirs.".format(**result["coverage"])
        )


def _figures(person: dict[str, Any] | None) -> tuple[str, ...]:
    if not person:
        return ("0",)
    scores = (person["checks"], person["adjudicated"])
    return (
        f"{person['count']:,}",
        f"{person['per_minute']:.1f}" if person["per_minute"] else "–",
        *(f"{score['right']:,} of {score['of']:,}" if score else "–" for score in scores),
        ", ".join(f"{count:,} {sense}" for sense, count in person["mix"].items() if count),
    )
