from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("dashboard.api.urls")),
    path("", include("dashboard.pages.home")),
    path("", include("dashboard.pages.corpus")),
    path("", include("dashboard.pages.corpus_data")),
    path("", include("dashboard.pages.importing")),
    path("", include("dashboard.pages.labelling")),
    path("", include("dashboard.pages.agreement")),
    path("", include("dashboard.pages.accounts")),
    path("", include("dashboard.pages.jobs")),
    path("", include("dashboard.pages.login")),
    path("", include("dashboard.pages.compare")),
    path("", include("dashboard.pages.run")),
    path("", include("dashboard.pages.runs")),
    path("", include("dashboard.pages.train")),
    path("", include("dashboard.pages.service")),
    path("", include("dashboard.pages.paper_report")),
    path("", include("dashboard.pages.predictions")),
    path("", include("dashboard.pages.classifying")),
    path("", include("dashboard.pages.recordings")),
    path("", include("dashboard.pages.studio")),
]
