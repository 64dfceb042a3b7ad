from django.urls import path

from . import views

urlpatterns = [
    path("questionnaires/upload/", views.upload_questionnaire, name="upload_questionnaire"),
    path("questionnaires/<int:pk>/file/", views.download_questionnaire, name="download_questionnaire"),
    path("questionnaires/<int:pk>/duplicate/", views.duplicate_questionnaire, name="duplicate_questionnaire"),
]
