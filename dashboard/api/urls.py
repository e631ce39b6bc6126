from django.urls import URLResolver, include, path

app_name = "api"

MODULES: list[str] = [
    "conversations",
    "corpora",
    "imports",
    "mentions",
    "publishers",
    "splits",
    "labels",
    "queue",
    "agreement",
    "adjudication",
    "team",
    "plan",
    "accounts",
    "jobs",
    "compare",
    "models",
    "runs",
    "training",
    "sample",
    "schema",
    "classifying",
    "predictions",
    "paper_reports",
    "recordings",
    "generation",
    "reply_reports",
    "inspection",
    "studies",
]

urlpatterns: list[URLResolver] = [path("", include(f"dashboard.api.{module}")) for module in MODULES]
