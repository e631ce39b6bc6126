from django.conf import settings


def link_to(path: str) -> str:
    """A command cannot know where the server listens: without DEIXIS_URL, it takes `serve`'s default."""
    return (settings.DEIXIS_URL or "http://127.0.0.1:8000") + path
