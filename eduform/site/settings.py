"""The site's settings. Operators change them through the variables in docs/operating.md."""

import os
from typing import Any
from urllib.parse import quote

import dj_database_url
from csp.constants import NONE, SELF

from questionnaires.reading import limits
from questionnaires.schema import definition

from . import environment
from .assets import ASSET_DIR

DATA_DIR = environment.make_data_dir()

SECRET_KEY = environment.read_secret_key(DATA_DIR)
DEBUG = environment.read_flag("EDUFORM_DEBUG")

_public = environment.read_public_url()
PUBLIC_URL = _public.geturl() if _public else ""
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if _public and _public.hostname:
    ALLOWED_HOSTS.append(environment.spell_host(_public.hostname))
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if _public else []
# The site does not speak TLS itself, so an https address means that a proxy stands before it.
_https = PUBLIC_URL.startswith("https:")
BEHIND_PROXY = _https or environment.read_flag("EDUFORM_BEHIND_PROXY")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
SECURE_HSTS_INCLUDE_SUBDOMAINS, SECURE_HSTS_PRELOAD = environment.read_hsts_reach()
# These two checks ask for both, which bind other sites and are hard to undo.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _https else 0
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if _https else None
SECURE_REDIRECT_EXEMPT = [r"^health/$"]
MOST_ATTEMPTS = environment.read_count("EDUFORM_MOST_ATTEMPTS", 20_000)  # in a round with an open link

INSTALLED_APPS = [
    "eduform",
    "eduform.accounts",
    "eduform.lti",
    "profiles",
    "questionnaires",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "django_tasks_db",
    "template_partials",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "csp.middleware.CSPMiddleware",
    "eduform.site.middleware.refuse_oversized",
    "eduform.site.middleware.answer_students",
    # Students' pages do not come this far.
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "eduform.accounts.access.SignInMiddleware",
    "eduform.accounts.zones.TimeZoneMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "eduform.accounts.postings.OnceMiddleware",
]

ROOT_URLCONF = "eduform.site.urls"
WSGI_APPLICATION = "eduform.site.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSET_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
                "questionnaires.filters",
            ],
            "libraries": {"tabs": "eduform.teaching.tabs"},
        },
    }
]
FORM_RENDERER = "eduform.site.rendering.FormRenderer"

_database_url = os.environ.get("DATABASE_URL") or f"sqlite:///{quote(str(DATA_DIR))}/eduform.sqlite3"
DATABASES: dict[str, Any] = {
    "default": dj_database_url.parse(_database_url, conn_max_age=None, conn_health_checks=True)
}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        # A transaction that takes the write lock late fails at once instead of waiting for it.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TASKS = {
    "default": {
        "BACKEND": "django_tasks_db.DatabaseBackend",
        "QUEUES": ["default", "quick", "uploads", "downloads", "fits"],
    }
}

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign_in"
LOGIN_REDIRECT_URL = "home"
CSRF_FAILURE_VIEW = "eduform.accounts.resending.offer_to_resend"
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60
OIDC_PROVIDER = environment.read_identity_provider()

_mail = environment.read_mail_server()
MAIL_CONFIGURED = _mail is not None
if _mail:
    EMAIL_HOST, EMAIL_PORT = _mail.host, _mail.port
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _mail.username, _mail.password
    EMAIL_USE_TLS, EMAIL_USE_SSL = _mail.scheme == "smtp+starttls", _mail.scheme == "smtps"
    DEFAULT_FROM_EMAIL = _mail.sender
EMAIL_TIMEOUT = 10
MAIL_PER_MINUTE = environment.read_count("EDUFORM_EMAIL_PER_MINUTE", 30)  # to students, from the whole site

LANGUAGE_CODE = "en"
LANGUAGES = list(definition.LANGUAGES.items())
LOCALE_PATHS = [ASSET_DIR / "locale"]
TIME_ZONE = "UTC"

MANUAL_DIR = ASSET_DIR / "docs"

STATIC_URL = "static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [ASSET_DIR / "static"]
STORAGES = {"staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"}}

# The import preview posts a few fields for each column of the file.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
# The largest file, and the form around it.
MOST_REQUEST_BYTES = limits.MOST_BYTES + 10 * 2**20

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "()": "eduform.site.logs.RedactingFormatter",
            "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        **{name: {"level": "INFO"} for name in ("eduform", "profiles", "questionnaires")},
    },
}

# Supplies the guide that picks each student's questions.
GUIDES = "profiles.guide.ModelGuides"
# Tells whether any LMS is registered.
PLATFORM_CHECK = "eduform.lti.models.platforms.is_any_active"
