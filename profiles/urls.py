from django.urls import path

from .views import fits, mixtures, plot, stored

urlpatterns = [
    path("questionnaires/<int:pk>/fit/", fits.start_fit, name="start_fit"),
    path("questionnaires/<int:pk>/theory/<str:code>/", mixtures.define_theory, name="define_theory"),
    path("fits/<int:pk>/", fits.show_fit, name="show_fit"),
    path("fits/<int:pk>/cancel/", fits.cancel_fit, name="cancel_fit"),
    path("fits/<int:pk>/dismiss/", fits.dismiss_fit, name="dismiss_fit"),
    path("models/<int:pk>/", stored.show_model, name="show_model"),
    path("models/<int:pk>/use/", stored.use_model, name="use_model"),
    path("models/<int:pk>/dry-run/", stored.show_dry_run, name="show_dry_run"),
    path("models/<int:pk>/plot.svg", plot.download_plot, name="download_plot"),
    path("models/<int:pk>/choose/", mixtures.choose_candidate, name="choose_candidate"),
]
