import atexit
import os
import shutil
import tempfile

os.environ["EDUFORM_DATA_DIR"] = tempfile.mkdtemp(prefix="eduform-tests-")
atexit.register(shutil.rmtree, os.environ["EDUFORM_DATA_DIR"], ignore_errors=True)

from eduform.site.settings import *  # noqa: E402, F403
from eduform.site.settings import DATA_DIR, DATABASES  # noqa: E402

STORAGES = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
PLATFORM_NAME = "Open edX in the tests"  # for tests/lms.py
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that tests with threads meet the same locking as a real site.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
