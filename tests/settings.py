"""The real settings in a throwaway data folder. DATABASE_URL still picks the database."""

import atexit
import os
import shutil
import tempfile

os.environ["DEIXIS_HOME"] = tempfile.mkdtemp(prefix="deixis-test-")
atexit.register(shutil.rmtree, os.environ["DEIXIS_HOME"], ignore_errors=True)

from dashboard.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
