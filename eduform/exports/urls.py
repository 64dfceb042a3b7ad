from django.urls import path, register_converter
from django.urls.converters import StringConverter

from . import joined_views, views
from .paper.views import ask_for_report, show_elbow
from .personal_links import download_links


class SubjectConverter(StringConverter):
    regex = "rounds|samples|questionnaires"


register_converter(SubjectConverter, "subject")

urlpatterns = [
    path("models/<int:pk>/report/", ask_for_report, name="ask_for_report"),
    path("models/<int:pk>/elbow.svg", show_elbow, name="show_elbow"),
    path("rounds/<int:pk>/mail/links.<slug:suffix>", download_links, name="download_links"),
    path("questionnaires/<int:pk>/change/joined.<slug:suffix>", joined_views.download_joined, name="download_joined"),
    path("<subject:kind>/<int:pk>/downloads/", views.list_downloads, name="list_downloads"),
    path("<subject:kind>/<int:pk>/downloads/<int:number>/", views.show_download, name="show_download"),
    path("<subject:kind>/<int:pk>/downloads/<int:number>/file/", views.fetch_download, name="fetch_download"),
    path("<subject:kind>/<int:pk>/<slug:table>.<slug:suffix>", views.download_table, name="download_table"),
]
