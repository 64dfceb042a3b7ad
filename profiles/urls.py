from django.urls import path

from . import views
from .exports import views as exports
from .reports import views as reports

urlpatterns = [
    path("questionnaires/<int:pk>/", reports.show_questionnaire, name="show_questionnaire"),
    path("questionnaires/<int:pk>/fit/", views.start_fit, name="start_fit"),
    path("fits/<int:pk>/", views.show_fit, name="show_fit"),
    path("fits/<int:pk>/cancel/", views.cancel_fit, name="cancel_fit"),
    path("models/<int:pk>/", views.show_model, name="show_model"),
    path("models/<int:pk>/dry-run/", views.show_dry_run, name="show_dry_run"),
    path("rounds/<int:pk>/check/", reports.check_round, name="check_round"),
    path("rounds/<int:pk>/", reports.show_round, name="show_round"),
    path("rounds/<int:pk>/<slug:table>.csv", exports.download_table, name="download_table"),
]
