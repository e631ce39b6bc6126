"""Pages about the server itself."""

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.generic import TemplateView

from worker.models import Worker


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        Worker.objects.exists()
    except Error:
        return HttpResponse("The database is not answering.\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


urlpatterns = [
    path("health/", health, name="health"),
    path("api/docs/", TemplateView.as_view(template_name="api/docs.html"), name="api-docs"),
]
