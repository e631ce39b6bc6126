"""Tags and filters that every template has."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from django import template
from django.template import RequestContext
from django.urls import reverse

from annotation.access import rights
from annotation.models import Corpus
from dashboard import figures, navigation
from modeling.statistics.figure import Figure

register = template.Library()
register.filter("number", figures.number)


@register.inclusion_tag("partials/figure.html")
def figure(value: Figure | Mapping[str, Any] | None) -> dict[str, Any]:
    if not value:
        return {"figure": None}
    shown = figures.as_figure(value)
    return {"figure": shown, "digits": figures.digits(shown)}


@register.inclusion_tag("partials/chart.html")
def chart(spec: Mapping[str, Any], title: str) -> dict[str, Any]:
    """`spec` is Plotly's {"data", "layout"}. charts.js adds the colours, type and export button."""
    return {"spec": spec, "title": title}


@register.inclusion_tag("partials/navigation.html", takes_context=True)
def sidebar(context: RequestContext, corpus: Corpus | None) -> dict[str, Any]:
    request = context["request"]

    def resolved(links: Iterable[navigation.Link], *args: int) -> Iterator[dict[str, str]]:
        return ({**link._asdict(), "url": reverse(link.route, args=args)} for link in links)

    site = list(resolved(navigation.SITE))
    groups = {}
    if corpus:
        held = rights(request.user, corpus)
        for heading, links in navigation.CORPUS.items():
            groups[heading] = list(resolved((link for link in links if link.right in held), corpus.pk))
    urls = [link["url"] for links in (site, *groups.values()) for link in links]
    current = max((url for url in urls if request.path.startswith(url)), key=len, default="")
    return {"site": site, "corpus": corpus, "groups": groups, "current": current}
