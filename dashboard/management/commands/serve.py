import errno
import socket
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

import waitress
from django.conf import settings

from dashboard.accounts.links import setup_path
from dashboard.management.base import DeixisCommand
from dashboard.management.slots import add_slot_arguments, slots_from
from modeling.errors import InputError
from worker.service import Service

EVERY_ADDRESS = ("0.0.0.0", "::")


class Command(DeixisCommand):
    help = "Start the web server and a worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1, this machine only")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 picks a free one")
        parser.add_argument("--no-worker", action="store_true", help="leave jobs to `deixis worker`")
        add_slot_arguments(parser)

    def run(self, **options: Any) -> None:
        from dashboard.wsgi import application

        host, slots = options["host"], slots_from(options)
        listener = listen(host, options["port"])
        name = "localhost" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append("*" if host in EVERY_ADDRESS and not settings.DEIXIS_HOSTS else name)
        address = settings.DEIXIS_URL or f"http://{name}:{listener.getsockname()[1]}"
        server = waitress.create_server(
            application,
            sockets=[listener],
            threads=8,
            ident="",
            url_scheme="https" if settings.DEIXIS_URL.startswith("https:") else "http",
            max_request_body_size=settings.DEIXIS_UPLOAD_BYTES,
            connection_limit=1000,
            asyncore_use_poll=True,  # select() fails once an upload has opened a thousand files
        )
        with nullcontext() if options["no_worker"] else Service(slots):
            lines = [f"Your data is in {settings.DEIXIS_HOME}", f"Deixis is running at {address}/"]
            if path := setup_path():
                lines += ["", "Open this link to create the first account. It works once.", address + path]
            self.stdout.write("\n".join(lines))
            self.stdout.flush()
            server.run()  # until Ctrl-C


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError(f"The port must be from 0 to 65535, not {port}.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is already in use. Is Deixis running already? Choose another with --port."
            ) from error
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
