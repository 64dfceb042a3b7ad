"""How long a teacher's pages take for a round of 10,000 simulated attempts. Run as: python -m benchmarks.reports"""

import tempfile
from pathlib import Path

from .common import judged, print_table
from .site import seed, shell

PAGES = ("", "report/", "students/", "compare/?by=2", "wording/", "savings/", "check/", "counts/", "downloads/")
# 500 different attempts, each stored twenty times, in one round and once more in another.
MEASURE = f"""
import time
from django.test import Client
from benchmarks.common import generate_answers
from questionnaires.answering.journey import Journey, Submission
from questionnaires.schema.attempts import Action
from questionnaires.running.rounds import open_round
first = Round.objects.get()
second = open_round(first.questionnaire, name="Other", named=True)
for number, row in enumerate(generate_answers(1500, 60)[1000:].clip(0) + 1):
    journey = Journey(Attempt(round=first, revision=1, name=str(number)))
    journey.begin(in_full=number % 10 == 0)
    while not journey.attempt.finished_at:
        choices = {{q.code: str(row[int(q.code[1:])]) for q in journey.questions(journey.place)}}
        journey.submit(Submission(journey.place, Action.NEXT if choices else Action.LEAVE, choices, {{}}, 9))
    fields = {{k: v for k, v in vars(journey.attempt).items() if k not in ("_state", "id", "round_id")}}
    rounds = enumerate([first] * 20 + [second])
    Attempt.objects.bulk_create([Attempt(id=f"{{n:x}}{{number:04x}}", round=round_, **fields) for n, round_ in rounds])
client = Client(headers={{"Host": "localhost"}})
client.force_login(first.questionnaire.owner)
for page in {PAGES}:
    times = []
    for _ in range(3):
        started = time.perf_counter()
        assert client.get("/rounds/1/" + page).status_code == 200
        times.append(time.perf_counter() - started)
    print(sorted(times)[1])
"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        seed(Path(name))
        shell(Path(name), "from eduform.site.server import prepare_site; prepare_site()")
        seconds = map(float, shell(Path(name), MEASURE).split())
    rows = [
        [f"`/rounds/ID/{page}`", judged(f"{each:.2f} s", each < 0.5)] for page, each in zip(PAGES, seconds, strict=True)
    ]
    print_table(["Page", "Median of three"], rows)
