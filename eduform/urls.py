from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("questionnaires.urls")),
    path("", include("profiles.urls")),
    path("", include("eduform.accounts.urls")),
    path("admin/", admin.site.urls),
]
