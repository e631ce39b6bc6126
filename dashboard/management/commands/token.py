from argparse import ArgumentParser
from typing import Any

from dashboard.accounts import tokens, users
from dashboard.management.base import DeixisCommand


class Command(DeixisCommand):
    help = "Print a new API token for an account. The account is made if there is none."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the account")
        parser.add_argument("--admin", action="store_true", help="make it an administrator")

    def run(self, **options: Any) -> dict[str, str]:
        user = users.ensure(options["name"], options["admin"])
        return {"user": user.username, "token": tokens.issue(user, "From the command line")[1]}

    def show(self, result: dict[str, str]) -> None:
        self.stdout.write(result["token"])
