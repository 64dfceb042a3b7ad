"""The worker's process for platforms. Each has a thread of its own, so one that hangs holds up no other."""

import logging
import threading
import time
from typing import NoReturn

from django.db import DatabaseError, InterfaceError, connections
from django.utils import timezone

from . import grades, rosters
from .models import ConnectionCode, CourseLink, PendingLogin, RegistrationLink
from .services import TurnLost, taking_turn
from .tool_keys import retire_old_keys

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 2


def serve_platforms() -> NoReturn:
    threads: dict[int, threading.Thread] = {}
    while True:
        try:
            for platform_id in find_work():
                if not (platform_id in threads and threads[platform_id].is_alive()):
                    threads[platform_id] = threading.Thread(target=_work_apart, args=[platform_id], daemon=True)
                    threads[platform_id].start()
        except (DatabaseError, InterfaceError):
            logger.exception("The look for grades and rosters failed; it will be tried again.")
            connections.close_all()
        time.sleep(SECONDS_BETWEEN_LOOKS)


def find_work() -> set[int]:
    """The ids of the platforms that have some."""
    grades.notice_changes()
    for_grades = grades.ready_to_send().values_list("line_item__link__course__platform", flat=True).distinct()
    wanted = CourseLink.objects.filter(roster_is_wanted=True, course__platform__is_active=True)
    return {*for_grades, *wanted.values_list("course__platform", flat=True)}


def _work_apart(platform_id: int) -> None:
    try:
        work_for(platform_id)
    except Exception:
        logger.exception("The work for platform %s failed; it will be tried again.", platform_id)
    finally:
        connections.close_all()


def work_for(platform_id: int) -> None:
    """A roster and a batch of grades by turns, until nothing is ready."""
    wanted = CourseLink.objects.filter(roster_is_wanted=True, course__platform=platform_id)
    while wanted.exists() or grades.ready_to_send().filter(line_item__link__course__platform=platform_id).exists():
        with taking_turn(platform_id) as turn:
            if turn is None:
                return
            try:
                if link := wanted.select_related("course__platform", "round", "group").first():
                    rosters.fetch_roster(turn, link)
                grades.send_grades(turn)
            except TurnLost:
                return


def tidy_platforms() -> None:
    for table in (PendingLogin, ConnectionCode, RegistrationLink):
        table.objects.filter(expires_at__lt=timezone.now()).delete()
    retire_old_keys()
