"""On PYTHONPATH, this makes every Python process note each host that it binds, looks up or calls."""

import os
import sys


def note(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event.startswith(("socket.getaddrinfo", "socket.gethostby")) and arguments[0] != "0.0.0.0":
        host = arguments[0]  # waitress parses that default of its own, and never uses it
    else:
        return
    with open(os.environ["WATCHED_HOSTS"], "a") as hosts:  # noqa: PTH123
        print(host, file=hosts)
    if host not in ("127.0.0.1", "::1", "localhost"):
        raise OSError(f"A watched process may not reach {host}.")


sys.addaudithook(note)
