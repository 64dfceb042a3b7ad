from django.urls import path

from .views import connections, instructors, launches, platforms, rounds

urlpatterns = [
    path("lti/login/", launches.log_in, name="lti_login"),
    path("lti/launch/", launches.receive_launch, name="lti_launch"),
    path("lti/jwks/", launches.list_keys, name="lti_keys"),
    path("lti/frame/", instructors.go_on, name="lti_frame"),
    # eduform.site.logs knows the two addresses that hold a secret by their second word.
    path("lti/register/<slug:secret>/", launches.register_platform, name="lti_register"),
    path("lti/connect/<str:ticket>/", connections.connect_instructor, name="connect_instructor"),
    path("account/lms/", connections.list_connections, name="list_connections"),
    path("lms/", platforms.list_platforms, name="list_platforms"),
    path("lms/new/", platforms.edit_platform, name="add_platform"),
    path("lms/registration-link/", platforms.make_registration_link, name="make_registration_link"),
    path("lms/keys/", platforms.change_tool_keys, name="change_tool_keys"),
    path("lms/<int:pk>/", platforms.edit_platform, name="edit_platform"),
    path("lms/<int:pk>/deployment/", platforms.answer_deployment, name="answer_deployment"),
    path("lms/<int:pk>/delete/", platforms.delete_platform, name="delete_platform"),
    path("rounds/<int:pk>/lms/", rounds.show_courses, name="show_courses"),
]
