from django.urls import path, register_converter
from django.urls.converters import StringConverter

from . import views
from .exchange import views as exchange
from .exports import views as exports
from .quizzes import views as quizzes
from .reports import views as reports


class SubjectConverter(StringConverter):
    regex = "rounds|samples|questionnaires"


register_converter(SubjectConverter, "subject")

urlpatterns = [
    path("questionnaires/upload/", exchange.upload_questionnaire, name="upload_questionnaire"),
    path("questionnaires/<int:pk>/", reports.show_questionnaire, name="show_questionnaire"),
    path("questionnaires/<int:pk>/file/", exchange.download_questionnaire, name="download_questionnaire"),
    path("questionnaires/<int:pk>/duplicate/", exchange.duplicate_questionnaire, name="duplicate_questionnaire"),
    path("questionnaires/<int:pk>/fit/", views.start_fit, name="start_fit"),
    path("questionnaires/<int:pk>/theory/<str:code>/", views.define_theory, name="define_theory"),
    path("fits/<int:pk>/", views.show_fit, name="show_fit"),
    path("fits/<int:pk>/cancel/", views.cancel_fit, name="cancel_fit"),
    path("models/<int:pk>/", views.show_model, name="show_model"),
    path("models/<int:pk>/choose/", views.choose_candidate, name="choose_candidate"),
    path("models/<int:pk>/dry-run/", views.show_dry_run, name="show_dry_run"),
    path("quizzes/<int:pk>/", quizzes.show_quiz, name="show_quiz"),
    path("rounds/<int:pk>/", reports.show_round, name="show_round"),
    path("rounds/<int:pk>/report/", reports.print_report, name="print_report"),
    path("rounds/<int:pk>/check/", reports.check_round, name="check_round"),
    path("rounds/<int:pk>/wording/", reports.show_wording, name="show_wording"),
    path("rounds/<int:pk>/savings/", reports.show_savings, name="show_savings"),
    path("rounds/<int:pk>/compare/", reports.compare_groups, name="compare_groups"),
    path("rounds/<int:pk>/students/", reports.list_students, name="list_students"),
    path("rounds/<int:pk>/students/<slug:attempt_id>/", reports.show_student, name="show_student"),
    path("<subject:kind>/<int:pk>/downloads/", exports.list_downloads, name="list_downloads"),
    path("<subject:kind>/<int:pk>/<slug:table>.<slug:suffix>", exports.download_table, name="download_table"),
]
