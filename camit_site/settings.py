"""Django's settings. What an operator may change comes from the environment: see docs/operations.md."""

import os
from datetime import timedelta
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from django.contrib.messages import constants as messages
from tzlocal import get_localzone_name

from camit_site.data_dir import data_dir, secret_key

DATA_DIR = data_dir()
SECRET_KEY = secret_key(DATA_DIR)
DEBUG = os.environ.get("CAMIT_DEBUG") == "1"
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *os.environ.get("CAMIT_ALLOWED_HOSTS", "").replace(",", " ").split(),
]
POSTURE_MODEL = Path(model).resolve() if (model := os.environ.get("CAMIT_POSTURE_MODEL")) else None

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
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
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

DATABASES = {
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
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}

BROKER_FILE = DATA_DIR / "queue.sqlite3"
CELERY_BROKER_URL = f"sqla+sqlite:///{quote(str(BROKER_FILE))}"
# A worker that is started with no -Q serves both.
CELERY_TASK_QUEUES = {name: {"exchange": name, "routing_key": name} for name in ("celery", "teaching")}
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
AXES_LOCKOUT_TEMPLATE = "frontend/locked_out.html"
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
TIME_ZONE = os.environ.get("CAMIT_TIME_ZONE") or get_localzone_name() or "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": []}, "django.request": {"level": "ERROR"}},
}
