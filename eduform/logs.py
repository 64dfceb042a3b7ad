"""An attempt's address is its credential, so it stays out of every log."""

import logging
import re

from gunicorn.config import Config
from gunicorn.glogging import Logger

ATTEMPT_ADDRESS = re.compile(r"/a/[\w-]+")


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return ATTEMPT_ADDRESS.sub("/a/…", super().format(record))


class ServerLogger(Logger):
    """gunicorn names the address of a request that fails."""

    def setup(self, cfg: Config) -> None:
        super().setup(cfg)
        for handler in (*self.error_log.handlers, *self.access_log.handlers):
            handler.setFormatter(RedactingFormatter("%(asctime)s %(levelname)s %(message)s"))
