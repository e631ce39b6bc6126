from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm
from django.forms.renderers import TemplatesSetting

from modeling.errors import InputError


class Renderer(TemplatesSetting):
    form_template_name = "partials/form.html"
    field_template_name = "partials/field.html"


@contextmanager
def errors_into(form: BaseForm) -> Iterator[None]:
    """Show a user's mistake above the form, which keeps what they typed."""
    try:
        yield
    except InputError as error:
        form.add_error(None, str(error))
