"""Django's settings. What an operator may change comes from the environment: see docs/operations.md."""

from datetime import timedelta
from importlib.resources import files
from typing import Any
from urllib.parse import quote

from django.contrib.messages import constants as messages
from django.http.request import split_domain_port

from camit_site.data_dir import data_dir, secret_key
from camit_site.environment import Environment

_given = Environment()

DATA_DIR = data_dir()
SECRET_KEY = _given.secret_key or secret_key(DATA_DIR)
DEBUG = _given.debug
POSTURE_MODEL = _given.posture_model
LIVE_PLACES = _given.live_places

SITE_URL = _given.url.geturl().rstrip("/") if _given.url else ""
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *_given.allowed_hosts]
if _given.url:
    ALLOWED_HOSTS.append(split_domain_port(_given.url.netloc)[0])
PROXIES = _given.proxies
OWN_CERTIFICATE = _given.own_certificate
HTTPS_PORT = 0  # Of `camit serve --https`, once it is listening.
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _given.is_https
# With its own certificate, the site has a page on plain HTTP that says how to trust it.
SECURE_SSL_REDIRECT = _given.is_https and not OWN_CERTIFICATE
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
# Never for a home network's names, such as localhost, which other programs use without HTTPS.
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "daphne",
    "servestatic",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "students",
    "sessions",
    "frontend",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "frontend.middleware.private_answers",
    "frontend.views.people.trust.doorstep",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "frontend.middleware.ExpectedErrors",
]
ROOT_URLCONF = "camit_site.urls"
ASGI_APPLICATION = "camit_site.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "camit.sqlite3",
        # The site and the worker both write. A transaction that takes its lock at the start waits its
        # turn; one that takes it half-way fails at once.
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        },
    }
}
if _given.database:
    # Under ASGI, Django would otherwise connect afresh for every request and every call from a socket.
    _pool = {"min_size": 1, "max_size": 24, "timeout": 20}
    _options = {"connect_timeout": 10, **_given.database.get("OPTIONS", {}), "pool": _pool}
    DATABASES["default"] = _given.database | {"OPTIONS": _options}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_DIR = _given.media_dir or DATA_DIR
MEDIA_IN_BUCKET = _given.bucket is not None
CACHE_BYTES = _given.cache_bytes
if _given.bucket:
    STORAGES = {
        "default": {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": _given.bucket.storage_options()},
        "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
    }

# Sites with databases of different names can share one Redis.
_REDIS_PREFIX = f"camit:{_given.database['NAME']}:" if _given.database else "camit:"
REDIS_URL = _given.redis_url
CHANNEL_LAYERS: dict[str, Any] = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
if REDIS_URL:
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "camit_site.channel_layer.RedisLayer",
        "CONFIG": {"hosts": [REDIS_URL], "prefix": _REDIS_PREFIX},
    }

BROKER_FILE = DATA_DIR / "queue.sqlite3"
CELERY_BROKER_URL = _given.broker_url or f"sqla+sqlite:///{quote(str(BROKER_FILE))}"
if _given.broker_url:
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "global_keyprefix": _REDIS_PREFIX,
        # No page waits for a Redis that is away: the sweeper sends the run again.
        "max_retries": 0,
        "socket_connect_timeout": 2,
    }
    # A busy worker leaves the next run to one that is free. It is the late acknowledgement that wakes
    # a worker of threads to ask for more, which it would otherwise do only once a second.
    CELERY_WORKER_DISABLE_PREFETCH = CELERY_TASK_ACKS_LATE = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# Those of sessions/runs/queues.py. A worker that is started with no -Q serves them all.
CELERY_TASK_QUEUES = {name: {"exchange": name, "routing_key": name} for name in ("quick", "short", "long")}
CELERY_TASK_DEFAULT_QUEUE = "long"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

AUTH_USER_MODEL = "students.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# By name and address together: a whole school may sit behind one address.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "frontend/people/locked_out.html"
# No record of when and where each child signs in.
AXES_DISABLE_ACCESS_LOG = True
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"
# Browsers share cookies between the ports of a host, where another Django site may be running.
SESSION_COOKIE_NAME = "camit_session"
CSRF_COOKIE_NAME = "camit_csrf"

# As the tones of a notice.
MESSAGE_TAGS = {
    messages.INFO: "good",
    messages.SUCCESS: "good",
    messages.WARNING: "bad",
    messages.ERROR: "bad",
}

# The largest request is one chunk of an upload.
DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * 2**20

STATIC_URL = "/static/"
STATICFILES_DIRS = [("plotly", str(files("plotly") / "package_data"))]
# Straight from the package, so that there is no collectstatic step, and never stale after an upgrade.
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_MAX_AGE = 0

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = _given.time_zone

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": []}, "django.request": {"level": "ERROR"}},
}
