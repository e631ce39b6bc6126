from django.urls import URLResolver, include, path

app_name = "api"

MODULES: list[str] = [
    "accounts",
    "jobs",
    "sample",
    "schema",
]

urlpatterns: list[URLResolver] = [path("", include(f"dashboard.api.{module}")) for module in MODULES]
