import logging
from typing import Any

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string

logger = logging.getLogger(__name__)


def send_link(address: str, *, subject: str, template: str, path: str, **context: Any) -> bool:
    """Whether the mail server took the message. A request's Host header never decides where the link leads."""
    body = render_to_string(template, context | {"link": settings.PUBLIC_URL + path})
    try:
        send_mail(subject, body, None, [address])
    except (OSError, ValueError) as error:
        logger.error("The mail server did not take a message: %r", error)
        return False
    return True
