"""The address of an attempt, a student's own link, an invitation, set-up or a reset is a credential: no log has it."""

import logging
import re

from gunicorn.config import Config
from gunicorn.glogging import Logger

SECRET_ADDRESS = re.compile(r"/(a|p|l|join|set-up|reset|register|connect)/[\w:%-]+")
SIGN_IN_CODE = re.compile(r"(/oidc/callback/?\?)\S+")


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return SECRET_ADDRESS.sub(r"/\1/…", SIGN_IN_CODE.sub(r"\1…", super().format(record)))


class ServerLogger(Logger):
    """gunicorn names the address of a request that fails."""

    def setup(self, cfg: Config) -> None:
        super().setup(cfg)
        for handler in (*self.error_log.handlers, *self.access_log.handlers):
            handler.setFormatter(RedactingFormatter("%(asctime)s %(levelname)s %(message)s"))
