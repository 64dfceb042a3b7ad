from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from .health import check_health
from .refusals import explain_bad_request

# The admin's own sign-in page would let passwords be guessed unthrottled.
admin.site.login = RedirectView.as_view(pattern_name="sign_in", query_string=True)  # type: ignore[method-assign, assignment]

handler400 = explain_bad_request

urlpatterns = [
    path("", include("questionnaires.urls")),
    path("", include("profiles.urls")),
    path("", include("eduform.teaching.urls")),
    path("", include("eduform.exchange.urls")),
    path("", include("eduform.exports.urls")),
    path("", include("eduform.accounts.urls")),
    path("", include("eduform.lti.urls")),
    path("manual/", include("eduform.manual.urls")),
    path("health/", check_health, name="check_health"),
    path("admin/", admin.site.urls),
]
