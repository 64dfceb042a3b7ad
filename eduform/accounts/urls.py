from django.contrib.auth.views import LogoutView
from django.urls import path

from . import views
from .oidc import views as oidc

urlpatterns = [
    path("sign-in/", views.SignInView.as_view(), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    # eduform.logs knows the three addresses that hold a token by their first word.
    path("set-up/<slug:token>/", views.join, {"is_set_up": True}, name="set_up"),
    path("join/<slug:token>/", views.join, name="join"),
    path("reset/<slug:token>/", views.reset_password, name="reset_password"),
    path("forgot-password/", views.request_reset, name="request_reset"),
    path("account/", views.edit_account, name="edit_account"),
    path("account/password/", views.change_password, name="change_password"),
    # A trip's cookie is sent only to addresses under /oidc/.
    path("oidc/sign-in/", oidc.start_sign_in, name="provider_sign_in"),
    path("oidc/join/<slug:token>/", oidc.start_joining, name="provider_join"),
    path("oidc/connect/", oidc.start_connecting, name="provider_connect"),
    path("oidc/disconnect/", oidc.disconnect, name="provider_disconnect"),
    path("oidc/callback/", oidc.come_back, name="provider_callback"),
    path("people/", views.show_people, name="show_people"),
    path("people/invite/", views.invite_person, name="invite_person"),
    path("people/invitations/<int:pk>/withdraw/", views.withdraw_invitation, name="withdraw_invitation"),
    path("people/<int:pk>/deactivate/", views.switch_account, {"is_active": False}, name="deactivate_account"),
    path("people/<int:pk>/reactivate/", views.switch_account, {"is_active": True}, name="reactivate_account"),
    path("people/<int:pk>/reset-link/", views.make_reset_link, name="make_reset_link"),
]
