from typing import Any

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import path
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from dashboard.pages.curves import learning_curves
from dashboard.pages.requests import SignedIn, page_of
from modeling.errors import InputError
from worker import jobs
from worker.models.job import Job, State
from worker.overview import overview
from worker.registry import unserved_queues

BULKY = ("log", "points", "params")


def job_list(request: SignedIn) -> HttpResponse:
    rows = jobs.jobs_for(request.user).select_related("user").defer(*BULKY).order_by("-id")
    state = request.GET.get("state", "") if request.GET.get("state") in State.values else ""
    page = page_of(request, rows.filter(state=state) if state else rows.filter(parent=None))
    unserved = unserved_queues()
    live = unserved or any(not job.finished for job in page)
    context = {"page": page, "state": state, "states": State.choices, "unserved": unserved, "live": live}
    return render(request, "jobs/list.html", context)


def workers(request: SignedIn) -> HttpResponse:
    return render(request, "jobs/workers.html", {**overview(request.user), "unserved": unserved_queues()})


def job_page(request: SignedIn, job_id: int) -> HttpResponse:
    job = get_object_or_404(jobs.jobs_for(request.user), pk=job_id)
    offers = {"result_url": jobs.result_url(job), "may_cancel": jobs.may_cancel(request.user, job)}
    return render(request, "jobs/job.html", {"job": job, "corpus": job.corpus, **offers, **_details(job)})


def live(request: SignedIn, job_id: int) -> HttpResponse:
    return JsonResponse(_details(get_object_or_404(jobs.jobs_for(request.user), pk=job_id)))


def status(request: SignedIn, job_id: int) -> HttpResponse:
    job = get_object_or_404(jobs.jobs_for(request.user).defer(*BULKY), pk=job_id)
    follow = "follow" in request.GET
    if not job.finished:
        return render(request, "jobs/status.html", {"job": job, "follow": follow})
    if follow and (url := jobs.result_url(job)):
        messages.success(request, job.result.get("summary") or f"{job.title}: done.")
        return HttpResponseClientRedirect(url)
    return HttpResponseClientRefresh()


@require_POST
def cancel(request: SignedIn, job_id: int) -> HttpResponse:
    job = get_object_or_404(jobs.jobs_for(request.user), pk=job_id)
    try:
        jobs.cancel(request.user, job)
    except InputError as error:  # it finished first
        messages.info(request, str(error))
    return redirect(job)


def _details(job: Job) -> dict[str, Any]:
    children = job.children.defer(*BULKY)
    table = render_to_string("jobs/table.html", {"rows": children, "parent": job}) if children else ""
    return {"log": job.log, "curves": learning_curves(job.points), "children": table}


urlpatterns = [
    path("jobs/", job_list, name="jobs"),
    path("jobs/workers/", workers, name="workers"),
    path("jobs/<int:job_id>/", job_page, name="job"),
    path("jobs/<int:job_id>/live/", live, name="job-live"),
    path("jobs/<int:job_id>/status/", status, name="job-status"),
    path("jobs/<int:job_id>/cancel/", cancel, name="cancel-job"),
]
