from django.urls import URLResolver, include, path

app_name = "api"

MODULES: list[str] = [
    "conversations",
    "corpora",
    "imports",
    "accounts",
    "jobs",
    "sample",
    "schema",
    "generation",
]

urlpatterns: list[URLResolver] = [path("", include(f"dashboard.api.{module}")) for module in MODULES]
