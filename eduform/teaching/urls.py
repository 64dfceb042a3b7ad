from django.urls import path

from . import change, comparing, group_links, home, marks, members, person, questionnaires, rounds, students

OF_SAMPLE = {"of_sample": True}

urlpatterns = [
    path("", home.show_home, name="home"),
    path("questionnaires/<int:pk>/", questionnaires.show_questionnaire, name="show_questionnaire"),
    path("questionnaires/<int:pk>/samples/", questionnaires.list_samples, name="list_samples"),
    path("questionnaires/<int:pk>/copies/", questionnaires.offer_copies, name="offer_copies"),
    path("questionnaires/<int:pk>/change/", change.show_change, name="show_change"),
    path("participants/<int:pk>/", person.show_participant, name="show_participant"),
    path("participants/<int:pk>/data/", person.export_participant, name="export_participant"),
    path("participants/<int:pk>/erase/", person.erase_participant, name="erase_participant"),
    path("rounds/<int:pk>/", rounds.show_round, name="show_round"),
    path("rounds/<int:pk>/report/", rounds.print_report, name="print_report"),
    path("rounds/<int:pk>/check/", rounds.check_round, name="check_round"),
    path("rounds/<int:pk>/subscales/", rounds.show_subscales, name="show_subscales"),
    path("rounds/<int:pk>/answers/<str:code>/", rounds.list_writings, {"comments": False}, name="list_answers"),
    path("rounds/<int:pk>/comments/<str:code>/", rounds.list_writings, {"comments": True}, name="list_comments"),
    path("rounds/<int:pk>/comments/", rounds.list_loose_writings, name="list_loose_writings"),
    path("rounds/<int:pk>/wording/", rounds.show_wording, name="show_wording"),
    path("rounds/<int:pk>/savings/", rounds.show_savings, name="show_savings"),
    path("rounds/<int:pk>/compare/", comparing.compare_groups, name="compare_groups"),
    path("rounds/<int:pk>/members/", members.show_members, name="show_members"),
    path("rounds/<int:pk>/groups/links.csv", group_links.download_group_links, name="download_group_links"),
    path("rounds/<int:pk>/marks/", marks.show_marks, name="show_marks"),
    path("rounds/<int:pk>/students/", students.list_students, name="list_students"),
    path("rounds/<int:pk>/students/<slug:attempt_id>/", students.show_student, name="show_student"),
    path("samples/<int:pk>/", rounds.show_sample, OF_SAMPLE, name="show_sample"),
    path("samples/<int:pk>/subscales/", rounds.show_subscales, OF_SAMPLE, name="show_sample_subscales"),
    path(
        "samples/<int:pk>/answers/<str:code>/",
        rounds.list_writings,
        OF_SAMPLE | {"comments": False},
        name="list_sample_answers",
    ),
    path("samples/<int:pk>/compare/", comparing.compare_groups, OF_SAMPLE, name="compare_sample"),
    path("samples/<int:pk>/members/", members.show_members, OF_SAMPLE, name="show_sample_members"),
]
