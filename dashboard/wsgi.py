import os
import resource
from contextlib import suppress

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection

from dashboard import installation

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")
application = get_wsgi_application()
installation.migrate(settings.DEIXIS_HOME)
connection.close()  # gunicorn may fork next

# Each file of an uploaded folder stays open until its request ends, and 1,024 is a common limit.
_open, _most = resource.getrlimit(resource.RLIMIT_NOFILE)
_wanted = 3 * settings.DATA_UPLOAD_MAX_NUMBER_FILES
with suppress(ValueError, OSError):
    _allowed = _wanted if _most == resource.RLIM_INFINITY else min(_wanted, _most)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(_open, _allowed), _most))
