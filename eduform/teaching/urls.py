from django.urls import path

from . import questionnaires, rounds

urlpatterns = [
    path("questionnaires/<int:pk>/", questionnaires.show_questionnaire, name="show_questionnaire"),
    path("rounds/<int:pk>/", rounds.show_round, name="show_round"),
    path("rounds/<int:pk>/report/", rounds.print_report, name="print_report"),
    path("rounds/<int:pk>/check/", rounds.check_round, name="check_round"),
    path("rounds/<int:pk>/wording/", rounds.show_wording, name="show_wording"),
    path("rounds/<int:pk>/savings/", rounds.show_savings, name="show_savings"),
    path("rounds/<int:pk>/compare/", rounds.compare_groups, name="compare_groups"),
    path("rounds/<int:pk>/students/", rounds.list_students, name="list_students"),
    path("rounds/<int:pk>/students/<slug:attempt_id>/", rounds.show_student, name="show_student"),
]
