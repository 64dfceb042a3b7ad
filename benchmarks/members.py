"""The page of who is in each profile, for 10,000 simulated attempts. Run as: python -m benchmarks.members"""

import tempfile
from pathlib import Path

from .common import judged, print_table
from .site import shell

PAGES = ("members/?by=year", "members/?by=school", "members/?by=mark/t", "members/?by=score/m/0")
# 200 different attempts, nine in ten of them adaptive, each stored fifty times with backgrounds drawn afresh.
MEASURE = """
import time, numpy
from django.test import Client
from benchmarks.common import generate_answers
from eduform.site.server import prepare_site
from questionnaires.answering.journey import Journey, Submission
from questionnaires.authoring.publishing import create_questionnaire
from questionnaires.schema import definition as d
from questionnaires.schema.attempts import Action
from questionnaires.schema.responses import Responses
from questionnaires.tabulating import catch_up
from tests import factories as f
prepare_site()
rng, answers = numpy.random.default_rng(0), generate_answers(1200, 60).clip(0)
owner = User.objects.create_user("owner")
sample, sizes = f.as_responses(answers[:1000]), {"year": 4, "school": 30}
options = {code: d.number_options(f"{code} {n}" for n in range(size)) for code, size in sizes.items()}
backgrounds = [d.Question(code, code, own, background=True) for code, own in options.items()]
mood = tuple(d.Question(f"m{n}", "Glad", f.OPTIONS, subscale="Joy") for n in range(6))
parts = [d.Part("b", "You", tuple(backgrounds)), d.Part("a", "Habits", sample.questions), d.Part("m", "Mood", mood)]
parts.append(d.Part("t", "Test", f.quiz_questions(), kind=d.PartKind.QUIZ))
made = create_questionnaire(d.Definition("Load", tuple(parts)), owner_id=owner.pk)
f.Sample.pack(sample, numpy.arange(1000), name="old.csv").attach(made)
f.name_profiles(f.fit(made, profiles=(5,), choose=5).stored_models.get(), [f.Words(c * 5, "") for c in "ABCDE"])
f.adopt_quiz(made, "t")
round_ = f.open_round(made)
for number, row in enumerate(answers[1000:] + 1):
    journey = Journey(Attempt(id=f"{number:08x}", round=round_, revision=1, name=str(number)))
    journey.begin(in_full=number % 10 == 0)
    while not journey.attempt.finished_at:
        codes = [q.code for q in journey.questions(journey.place)]
        choices = {code: str(row[int(code[1:])] if code[0] == "q" else rng.integers(1, 3)) for code in codes}
        journey.submit(Submission(journey.place, Action.NEXT if choices else Action.LEAVE, choices, {}, 9))
    fields = {k: v for k, v in vars(journey.attempt).items() if k not in ("_state", "id", "round_id")}
    for copy in range(50):
        journey.attempt.state.answers |= {code: str(rng.integers(size) + 1) for code, size in sizes.items()}
        Attempt.objects.bulk_create([Attempt(id=f"{number:03x}{copy:02x}", round=round_, **fields)])
catch_up(round_)
client = Client(headers={"Host": "localhost"})
client.force_login(owner)
for page in PAGES:
    times = []
    for _ in range(3):
        started = time.process_time()
        response = client.get(f"/rounds/{round_.pk}/{page}")
        times.append(time.process_time() - started)
        assert b"The statistics" in response.content and b"does not apply" not in response.content, page
    print(sorted(times)[1])
"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        seconds = map(float, shell(Path(name), f"PAGES = {PAGES}\n{MEASURE}").split())
    rows = [[f"`/{page}`", judged(f"{each:.2f} s", each < 0.5)] for page, each in zip(PAGES, seconds, strict=True)]
    print_table(["Page", "Processor time"], rows)
