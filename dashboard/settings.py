"""Settings. The defaults need no configuration; docs/deployment.md lists the environment variables."""

import os
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import environ
import platformdirs
from django.conf import global_settings
from django.core.exceptions import ImproperlyConfigured

from dashboard.installation import secret_key
from modeling.pretrained import ENCODERS

env = environ.Env()

DEIXIS_HOME = Path(env.str("DEIXIS_HOME", "") or platformdirs.user_data_dir("deixis")).expanduser().resolve()
DEIXIS_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
SECRET_KEY = env.str("DEIXIS_SECRET_KEY", "") or secret_key(DEIXIS_HOME)
DEBUG = False

DEIXIS_URL = env.str("DEIXIS_URL", "").rstrip("/")  # where people reach the server, if not on this machine
DEIXIS_HOSTS = list(
    filter(None, [urlsplit(DEIXIS_URL).hostname, *env.list("DEIXIS_ALLOWED_HOSTS", default=[])])
)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *DEIXIS_HOSTS]
CSRF_TRUSTED_ORIGINS = [DEIXIS_URL] if DEIXIS_URL else []
if DEIXIS_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "dashboard",
    "worker",
    "annotation",
    "axes",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "dashboard.middleware.api_errors_as_json",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "dashboard.middleware.RefuseUnstorable",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "dashboard.pages.errors.InputErrorMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "dashboard.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "dashboard.templatetags.deixis",
            ],
        },
    }
]
FORM_RENDERER = "dashboard.pages.forms.Renderer"
TIME_ZONE = "UTC"
USE_I18N = False

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db("DATABASE_URL")}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DEIXIS_HOME / "deixis.sqlite3"}}
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A deferred transaction that starts to write fails at once as "locked"; an immediate one waits.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
else:  # Compiling a page's query takes longer than running it, and the planner's defaults are for disks.
    _planner = "-c jit=off -c random_page_cost=1.1 -c work_mem=32MB"
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("options", _planner)

CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "") or "memory://"
DEIXIS_ENCODERS = env.list("DEIXIS_ENCODERS", default=list(ENCODERS))
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
DEIXIS_HEARTBEAT_SECONDS = env.float("DEIXIS_HEARTBEAT_SECONDS", default=1)
DEIXIS_DEAD_AFTER_SECONDS = env.float("DEIXIS_DEAD_AFTER_SECONDS", default=25)

DEIXIS_UPLOAD_BYTES = 8 * 2**30
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 2**20  # of a request, leaving out its files
DATA_UPLOAD_MAX_NUMBER_FILES = 20_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = DATA_UPLOAD_MAX_NUMBER_FILES + 1000  # a folder sends each file's path

MEDIA_ROOT = DEIXIS_HOME / "files"
if bucket := env.str("DEIXIS_S3_BUCKET", ""):  # boto3 reads the address and keys from AWS_ variables
    if not find_spec("storages"):
        raise ImproperlyConfigured("DEIXIS_S3_BUCKET needs the s3 extra: pip install 'deixis[s3]'.")
    STORAGES = global_settings.STORAGES | {
        "default": {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": {"bucket_name": bucket}}
    }
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # serves from the installed packages, so there is no collectstatic step
_plotly = find_spec("plotly")
assert _plotly is not None
STATICFILES_DIRS = [("plotly", Path(str(_plotly.origin)).parent / "package_data")]

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{rule}Validator"}
    for rule in ("MinimumLength", "CommonPassword")
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]  # a whole lab may share one address
AXES_LOCKOUT_CALLABLE = "dashboard.accounts.throttle.locked_out"
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = AXES_ENABLE_ADMIN = AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
SECURE_CSP = {
    "default-src": ["'self'"],
    "style-src": ["'self'", "'unsafe-inline'"],  # Plotly styles its charts inline
    "img-src": ["'self'", "data:", "blob:"],
    "object-src": ["'none'"],
    "base-uri": ["'none'"],
    "form-action": ["'self'"],
    "frame-ancestors": ["'none'"],
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "dashboard.api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": [
        "dashboard.api.parsers.Json",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "dashboard.api.pagination.Pagination",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "dashboard.api.errors.handle",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Deixis",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": ["dashboard.api.schema.add_errors"],  # and so choices stay inline
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "loggers": {
        name: {"handlers": ["stderr"], "level": "ERROR", "propagate": False}
        for name in ("django", "waitress", "axes")
    },
}
