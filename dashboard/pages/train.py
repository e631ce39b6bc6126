from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotation.access import Right, get_corpus
from annotation.models import Corpus
from dashboard.pages.forms import errors_into
from dashboard.pages.requests import SignedIn
from dashboard.pages.train_form import PaperForm, TrainForm, values_of
from modeling.models import all_models
from worker import experiments
from worker.runs import get_run


def train(request: SignedIn, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request.user, corpus_id, Right.MANAGE)
    paper = PaperForm(request.POST if "paper" in request.POST else None)
    submitted = request.method == "POST" and not paper.is_bound
    form = TrainForm(request.POST if submitted else request.GET, submitted)
    for each in (form, paper):
        if each.is_valid():
            with errors_into(each):
                return redirect(experiments.simplest(request.user, corpus, each.plan()).queue())
    return _page(request, corpus, form, paper)


def train_again(request: SignedIn, corpus_id: int, run_id: int) -> HttpResponse:
    corpus = get_corpus(request.user, corpus_id, Right.MANAGE)
    return _page(request, corpus, TrainForm(values_of(get_run(request.user, run_id)), False), PaperForm())


def _page(request: SignedIn, corpus: Corpus, form: TrainForm, paper: PaperForm) -> HttpResponse:
    titles = {"conversation": "Conversation models", "classifier": "“You” classifiers"}
    families = {
        title: [model for model in all_models().values() if model.family == family]
        for family, title in titles.items()
    }
    context = {"corpus": corpus, "form": form, "paper": paper, "families": families}
    template = "runs/settings_fields.html" if request.htmx else "runs/train.html"
    return render(request, template, context, status=400 if form.errors or paper.errors else 200)


urlpatterns = [
    path("corpora/<int:corpus_id>/train/", train, name="train"),
    path("corpora/<int:corpus_id>/train/<int:run_id>/", train_again, name="train-again"),
]
