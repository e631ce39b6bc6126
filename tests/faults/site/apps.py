from django.apps import AppConfig


class Site(AppConfig):
    name = "tests.faults.site"

    def ready(self):
        import worker.kinds

        worker.kinds.__path__.append(f"{self.path}/kinds")
