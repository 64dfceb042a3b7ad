"""Every teacher's page for a simulated school of 5,000 in 50 groups. Run as: python -m benchmarks.school"""

import tempfile
from pathlib import Path

from .common import judged, print_table
from .site import seed, shell

SLOWEST = 12
# Autumn and spring are named, and a third round is anonymous. 250 different attempts are stored twenty times in each.
FILL = """
from benchmarks.common import generate_answers
from questionnaires.anonymity import released
from questionnaires.answering.journey import Journey, Submission
from questionnaires.answering.saving import digest
from questionnaires.running.rounds import open_round, seal_round
from questionnaires.schema.attempts import Action
from questionnaires.tabulating import catch_up
made = Questionnaire.objects.get()
groups = [made.groups.create(name=f"Course {n}") for n in range(50)]
details = [{"name": f"Student {n}", "email": f"{n}@school.example", "group": groups[n // 100]} for n in range(5000)]
people = Participant.objects.bulk_create([Participant(questionnaire=made, **each) for each in details])
rows = generate_answers(1500, 60)[1000:].clip(0) + 1
for name, named, own in (("Autumn", True, rows[:250]), ("Spring", True, rows[250:]), ("Feedback", False, rows[:250])):
    round_ = open_round(made, name=name, named=named, access="codes", invited="everyone")
    for number, row in enumerate(own):
        journey = Journey(Attempt(id=digest(str(number)), round=round_, revision=1))
        journey.begin(in_full=number % 10 == 0)
        while not journey.attempt.finished_at:
            choices = {q.code: str(row[int(q.code[1:])]) for q in journey.questions(journey.place)}
            comments = {} if journey.attempt.state.comments else {code: f"Comment {number}" for code in choices}
            journey.submit(Submission(journey.place, Action.NEXT if choices else Action.LEAVE, choices, comments, 9))
        copies = []
        for person in people[number::250]:
            own_fields = {"id": digest(f"{name} {person.pk}"), "group_id": person.group_id}
            own_fields |= {"participant_id": person.pk, "name": person.name} if named else {}
            copies.append(Attempt(**{k: v for k, v in vars(journey.attempt).items() if k != "_state"} | own_fields))
        Attempt.objects.bulk_create(copies)
    round_.seats.update(used=True, finished=True)
    if not named:
        seal_round(round_)
        released(round_)
    catch_up(round_)
for n, group in enumerate(groups):
    share = made.shares.create(user=User.objects.create_user(f"teacher{n}"), role="editor", limits_groups=True)
    share.groups.add(group)
"""
# Follows every link and menu. Of addresses that differ only in their numbers, one is opened for each round.
TIME = """
import html, re, time
from urllib.parse import urljoin
from django.test import Client
from django.urls import resolve
from tests.crawling import find_links
client = Client(headers={{"Host": "localhost"}})
client.force_login(User.objects.get(username="{username}"))
waiting, seen = ["/"], set()
while waiting:
    address = waiting.pop(0)
    path, _, query = address.partition("?")
    if not path.endswith("/") or not path.startswith("/") or path.startswith(("/manual/", "/r/", "/static/")):
        continue
    shape = (re.findall("^/rounds/[0-9]+", path), resolve(path).route, sorted(re.findall("by=[a-z:]*|group=", query)))
    if str(shape) in seen:
        continue
    seen.add(str(shape))
    times = []
    for _ in range(3):
        started = time.perf_counter()
        response = client.get(address)
        times.append(time.perf_counter() - started)
    if response.status_code == 200 and not response.streaming:
        print(sorted(times)[1], address)
        waiting += [urljoin(address, html.unescape(link)).split("#")[0] for link in find_links(response.text)]
"""


def time_pages(folder: Path, username: str) -> list[tuple[float, str]]:
    lines = (line.split() for line in shell(folder, TIME.format(username=username)).splitlines())
    return sorted(((float(seconds), address) for seconds, address in lines), reverse=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        seed(folder := Path(name))
        shell(folder, "from eduform.site.server import prepare_site; prepare_site()")
        shell(folder, FILL)
        for who, username in (("The owner", "owner"), ("A course teacher", "teacher7")):
            pages = time_pages(folder, username)
            rows = [[f"`{address}`", judged(f"{seconds:.2f} s", seconds < 0.5)] for seconds, address in pages[:SLOWEST]]
            print_table([f"{who}: the slowest of {len(pages)} pages", "Median of three"], rows)


if __name__ == "__main__":
    main()
