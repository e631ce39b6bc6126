from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from annotation.access import corpora_for
from dashboard.pages.requests import SignedIn


def home(request: SignedIn) -> HttpResponse:
    return render(request, "home/home.html", {"corpora": corpora_for(request.user)})


urlpatterns = [path("", home, name="home")]
