from argparse import ArgumentParser
from typing import Any

from dashboard.accounts import users
from dashboard.management.base import DeixisCommand
from dashboard.management.links import link_to


class Command(DeixisCommand):
    help = "Make an account, or reset its password. Prints a link with which to choose one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--admin", action="store_true", help="make it an administrator")

    def run(self, **options: Any) -> dict[str, str]:
        user = users.ensure(options["name"], options["admin"])
        link = link_to(users.password_link(None, user))
        return {"user": user.username, "link": link}

    def show(self, result: dict[str, str]) -> None:
        self.stdout.write(f"{result['user']} can choose a password here, once, within three days:")
        self.stdout.write(result["link"])
