from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from . import views
from .forms import SignInForm

urlpatterns = [
    path("sign-in/", LoginView.as_view(template_name="accounts/sign_in.html", form_class=SignInForm), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    # eduform.logs knows the three addresses that hold a token by their first word.
    path("set-up/<slug:token>/", views.join, {"is_set_up": True}, name="set_up"),
    path("join/<slug:token>/", views.join, name="join"),
    path("reset/<slug:token>/", views.reset_password, name="reset_password"),
    path("forgot-password/", views.request_reset, name="request_reset"),
    path("account/", views.edit_account, name="edit_account"),
    path("account/password/", views.change_password, name="change_password"),
    path("people/", views.show_people, name="show_people"),
    path("people/invite/", views.invite_person, name="invite_person"),
    path("people/invitations/<int:pk>/withdraw/", views.withdraw_invitation, name="withdraw_invitation"),
    path("people/<int:pk>/deactivate/", views.switch_account, {"is_active": False}, name="deactivate_account"),
    path("people/<int:pk>/reactivate/", views.switch_account, {"is_active": True}, name="reactivate_account"),
    path("people/<int:pk>/reset-link/", views.make_reset_link, name="make_reset_link"),
]
