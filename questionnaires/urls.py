from django.urls import path

from .answering import views as answering
from .authoring import views as authoring
from .importing import views as importing
from .running import views as running

urlpatterns = [
    path("a/<slug:token>/<int:part>/<int:page>/", answering.answer, name="answer"),
    path("a/<slug:token>/", answering.answer, name="resume"),
    path("a/<slug:token>/close/", answering.close_result, name="close_result"),
    path("r/<slug:slug>/", answering.welcome, name="welcome"),
    path("", authoring.list_questionnaires, name="home"),
    path("import/", importing.upload_file, name="upload_file"),
    path("import/<int:pk>/", importing.preview_upload, name="preview_upload"),
    path("questionnaires/<int:pk>/import/", importing.upload_file, name="upload_file"),
    path("questionnaires/<int:pk>/rounds/new/", running.add_round, name="add_round"),
    path("rounds/<int:pk>/close/", running.switch_round, {"is_open": False}, name="close_round"),
    path("rounds/<int:pk>/reopen/", running.switch_round, {"is_open": True}, name="reopen_round"),
]
