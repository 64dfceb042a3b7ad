from django.conf import settings

from . import wsgi
from .buffering import BufferedApplication

application = BufferedApplication(wsgi.application, most_bytes=settings.MOST_REQUEST_BYTES)
