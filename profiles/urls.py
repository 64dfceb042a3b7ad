from django.urls import path

from .views import mixtures, quizzes

urlpatterns = [
    path("questionnaires/<int:pk>/fit/", mixtures.start_fit, name="start_fit"),
    path("questionnaires/<int:pk>/theory/<str:code>/", mixtures.define_theory, name="define_theory"),
    path("fits/<int:pk>/", mixtures.show_fit, name="show_fit"),
    path("fits/<int:pk>/cancel/", mixtures.cancel_fit, name="cancel_fit"),
    path("models/<int:pk>/", mixtures.show_model, name="show_model"),
    path("models/<int:pk>/choose/", mixtures.choose_candidate, name="choose_candidate"),
    path("models/<int:pk>/dry-run/", mixtures.show_dry_run, name="show_dry_run"),
    path("quizzes/<int:pk>/", quizzes.show_quiz, name="show_quiz"),
]
