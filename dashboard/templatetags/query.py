"""For pages whose whole state is in the address: hidden fields that carry the query through a form."""

from collections.abc import Iterable

from django import template
from django.template import RequestContext
from django.utils.html import format_html_join

register = template.Library()


@register.simple_tag(takes_context=True)
def keep_all_but(context: RequestContext, *names: str) -> str:
    return _hidden(context, (name for name in context["request"].GET if name not in names))


@register.simple_tag(takes_context=True)
def keep_only(context: RequestContext, *names: str) -> str:
    return _hidden(context, names)


def _hidden(context: RequestContext, names: Iterable[str]) -> str:
    pairs = ((name, value) for name in names for value in context["request"].GET.getlist(name))
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', pairs)
