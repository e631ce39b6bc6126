from datetime import timedelta

from django import template

from worker.registry import unattended

register = template.Library()
register.filter(unattended)


@register.filter
def span(time: timedelta | None) -> str:
    if time is None:
        return "–"
    minutes, seconds = divmod(max(round(time.total_seconds()), 0), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"


@register.filter
def rough_span(time: timedelta) -> str:
    step = 5 if time < timedelta(minutes=1) else 60
    return span(timedelta(seconds=max(round(time.total_seconds() / step), 1) * step)).removesuffix(" 0 s")
