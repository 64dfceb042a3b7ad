from django.urls import path

from .answering import arriving, preview
from .answering import views as answering
from .authoring import advice, editor, question_views, share_views
from .authoring import publish_views as publishing
from .authoring import views as authoring
from .authoring.languages import views as languages
from .importing import bank_views, column_views
from .importing import views as importing
from .mailing import views as mailing
from .mailing import writing_views
from .running import group_views, roster_importing, roster_views, seat_views
from .running import views as running
from .schema.definition import PartKind

urlpatterns = [
    path("a/<slug:token>/<int:part>/<int:page>/", answering.answer, name="answer"),
    path("a/<slug:token>/", answering.answer, name="resume"),
    path("a/<slug:token>/close/", answering.close_result, name="close_result"),
    path("a/<slug:token>/seen/", answering.note_result_seen, name="note_result_seen"),
    path("a/<slug:token>/report/<slug:ticket>/", answering.show_report, name="show_report"),
    path("images/<slug:digest>/", answering.show_image, name="show_image"),
    path("r/<slug:slug>/", arriving.welcome, name="welcome"),
    path("r/<slug:slug>/g/<slug:group>/", arriving.welcome_group, name="welcome_group"),
    path("r/<slug:slug>/p/<slug:key>/", arriving.welcome_person, name="welcome_person"),
    path("r/<slug:slug>/l/<str:ticket>/", arriving.welcome_launched, name="welcome_launched"),
    path("r/<path:typed>", arriving.mend_link, name="mend_link"),
    path("import/", importing.upload_file, name="upload_file"),
    path("import/<int:pk>/", importing.preview_upload, name="preview_upload"),
    path("import/<int:pk>/columns/<int:number>/", column_views.correct_column, name="correct_column"),
    path("quizzes/new/", authoring.write_questionnaire, {"kind": PartKind.QUIZ}, name="write_quiz"),
    path("questionnaires/new/", authoring.write_questionnaire, name="write_questionnaire"),
    path("questionnaires/course-feedback/", authoring.use_course_feedback, name="use_course_feedback"),
    path("questionnaires/<int:pk>/edit/", editor.edit_questionnaire, name="edit_questionnaire"),
    path("questionnaires/<int:pk>/edit/details/", editor.edit_details, name="edit_details"),
    path("questionnaires/<int:pk>/edit/parts/", editor.add_part, name="add_part"),
    path("questionnaires/<int:pk>/edit/parts/<str:code>/", editor.edit_part, name="edit_part"),
    path("questionnaires/<int:pk>/edit/parts/<str:code>/add/", question_views.add_questions, name="add_questions"),
    path("questionnaires/<int:pk>/edit/questions/<str:code>/", question_views.edit_question, name="edit_question"),
    path("questionnaires/<int:pk>/edit/questions/<str:code>/wording/", question_views.reword, name="reword"),
    path("questionnaires/<int:pk>/edit/parts/<str:code>/question/", question_views.add_question, name="add_question"),
    path("questionnaires/<int:pk>/edit/parts/<str:code>/grid/", question_views.add_grid, name="add_grid"),
    path("questionnaires/<int:pk>/edit/grids/<str:code>/", question_views.edit_grid, name="edit_grid"),
    path("questionnaires/<int:pk>/edit/history/", editor.retrace, name="retrace"),
    path("questionnaires/<int:pk>/edit/condition/", editor.offer_answers, name="offer_answers"),
    path("questionnaires/<int:pk>/advice/", advice.edit_advice, name="edit_advice"),
    path("questionnaires/<int:pk>/languages/", languages.list_languages, name="list_languages"),
    path("questionnaires/<int:pk>/languages/<slug:language>/", languages.edit_translation, name="edit_translation"),
    path("questionnaires/<int:pk>/languages/<slug:language>/sheet/", languages.exchange_sheet, name="exchange_sheet"),
    path("questionnaires/<int:pk>/preview/", preview.preview, name="preview"),
    path("questionnaires/<int:pk>/publish/", publishing.publish_questionnaire, name="publish_questionnaire"),
    path("questionnaires/<int:pk>/versions/", publishing.list_versions, name="list_versions"),
    path("questionnaires/<int:pk>/share/", share_views.share_questionnaire, name="share_questionnaire"),
    path("questionnaires/<int:pk>/share/<int:number>/", share_views.change_share, name="change_share"),
    path("questionnaires/<int:pk>/delete/", authoring.delete_questionnaire, name="delete_questionnaire"),
    path("questionnaires/<int:pk>/import/", importing.upload_file, name="upload_file"),
    path("questionnaires/<int:pk>/edit/spreadsheet/", bank_views.upload_questions, name="upload_questions"),
    path("import/<int:pk>/questions/", bank_views.preview_questions, name="preview_questions"),
    path("import/<int:pk>/questions/<slug:digest>/", bank_views.show_upload_image, name="show_upload_image"),
    path("samples/<int:pk>/weights/", importing.switch_weights, name="switch_weights"),
    path("samples/<int:pk>/delete/", importing.delete_sample, name="delete_sample"),
    path("questionnaires/<int:pk>/rounds/new/", running.add_round, name="add_round"),
    path("rounds/<int:pk>/settings/", running.change_round, name="change_round"),
    path("rounds/<int:pk>/close/", running.switch_round, {"is_open": False}, name="close_round"),
    path("rounds/<int:pk>/reopen/", running.switch_round, {"is_open": True}, name="reopen_round"),
    path("rounds/<int:pk>/seal/", running.seal_round, name="seal_round"),
    path("rounds/<int:pk>/release/", running.release_answers, name="release_answers"),
    path("rounds/<int:pk>/delete/", running.delete_round, name="delete_round"),
    path("rounds/<int:pk>/clear/", running.clear_trials, name="clear_trials"),
    path("rounds/<int:pk>/latest/", running.take_latest_version, name="take_latest_version"),
    path("rounds/<int:pk>/delete-attempt/", running.delete_attempt, name="delete_attempt"),
    path("rounds/<int:pk>/mail/", mailing.show_mail, name="show_mail"),
    path("rounds/<int:pk>/mail/cancel/", mailing.cancel_mail, name="cancel_mail"),
    path("rounds/<int:pk>/mail/write/<slug:kind>/", writing_views.write_mail, name="write_mail"),
    path("rounds/<int:pk>/mail/people/<int:number>/", mailing.show_seat_mail, name="show_seat_mail"),
    path("rounds/<int:pk>/projector/", running.project_round, name="project_round"),
    path("rounds/<int:pk>/counts/", running.show_counts, name="show_counts"),
    path("rounds/<int:pk>/class-list/", seat_views.list_seats, name="list_seats"),
    path("rounds/<int:pk>/codes/", seat_views.print_codes, name="print_codes"),
    path("rounds/<int:pk>/class-list/<int:seat>/remove/", seat_views.remove_seat, name="remove_seat"),
    path("rounds/<int:pk>/groups/", group_views.list_round_groups, name="list_round_groups"),
    path("rounds/<int:pk>/groups/<int:group>/qr.svg", group_views.draw_group_code, name="draw_group_code"),
    path("questionnaires/<int:pk>/groups/", group_views.list_groups, name="list_groups"),
    path("groups/<int:pk>/", group_views.rename_group, name="rename_group"),
    path("groups/<int:pk>/delete/", group_views.delete_group, name="delete_group"),
    path("questionnaires/<int:pk>/roster/", roster_views.show_roster, name="show_roster"),
    path("questionnaires/<int:pk>/roster/import/", roster_importing.import_roster, name="import_roster"),
    path("questionnaires/<int:pk>/roster/add/", roster_views.add_participant, name="add_participant"),
    path("questionnaires/<int:pk>/roster/namesakes/", roster_views.merge_namesakes, name="merge_namesakes"),
    path("roster/<int:pk>/", roster_views.correct_participant, name="correct_participant"),
    path("roster/<int:pk>/remove/", roster_views.remove_participant, name="remove_participant"),
    path("roster/<int:pk>/merge/", roster_views.merge_participant, name="merge_participant"),
]
