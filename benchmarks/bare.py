"""The yardstick for a page: Django with the usual middleware, committing four rows and rendering four questions."""

import django
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection, models, transaction
from django.http import HttpRequest, HttpResponse
from django.template import Context, Engine
from django.urls import path

from eduform.site import settings as site
from eduform.site.buffering import BufferedApplication

settings.configure(
    SECRET_KEY=site.SECRET_KEY,
    ALLOWED_HOSTS=site.ALLOWED_HOSTS,
    DATABASES=site.DATABASES,
    ROOT_URLCONF=__name__,
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "django.contrib.sessions"],
    MIDDLEWARE=[name for name in site.MIDDLEWARE if name.startswith("django.") and "csrf" not in name],
)
django.setup()

PAGE = Engine().from_string(
    '<form method="post" action="/page/"><input type="hidden" name="revision" value="1">{% for code in codes %}'
    "<fieldset><legend>Statement {{ code }}, of an ordinary length.</legend>{% for value, label in options %}"
    '<label><input type="radio" name="q-{{ code }}" value="{{ value }}">{{ label }}</label>{% endfor %}'
    "</fieldset>{% endfor %}<button>Next</button></form>"
)
OPTIONS = list(zip("12345", ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"], strict=True))


class Answer(models.Model):
    question = models.CharField(max_length=40)
    value = models.CharField(max_length=40)

    class Meta:
        app_label = "bare"

    def __str__(self) -> str:
        return self.question


def page(request: HttpRequest) -> HttpResponse:
    with transaction.atomic():
        Answer._default_manager.bulk_create(
            Answer(question=k, value=str(v)) for k, v in request.POST.items() if k.startswith("q-")
        )
    return HttpResponse(PAGE.render(Context({"codes": ["q1", "q2", "q3", "q4"], "options": OPTIONS})))


with connection.schema_editor() as editor:
    editor.create_model(Answer)
connection.close()
urlpatterns = [path("page/", page)]
application = BufferedApplication(get_wsgi_application(), most_bytes=site.MOST_REQUEST_BYTES)
