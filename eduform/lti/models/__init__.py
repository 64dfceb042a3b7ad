from .courses import Course, CourseLink, Enrolment, GradeDelivery, Learner, LineItem, Passback
from .platforms import ConnectionCode, Instructor, PendingLogin, Platform, RegistrationLink, ToolKey

__all__ = [
    "ConnectionCode",
    "Course",
    "CourseLink",
    "Enrolment",
    "GradeDelivery",
    "Instructor",
    "Learner",
    "LineItem",
    "Passback",
    "PendingLogin",
    "Platform",
    "RegistrationLink",
    "ToolKey",
]
