import re
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command

from benchmarks.site import shell
from eduform.demo.seeding import demo_password, seed_demo
from eduform.site import environment
from eduform.site.middleware import find_student_view
from tests.student import Student

ROOT = Path(__file__).parents[2]
SIGN_IN = """
from django.core.management import call_command
from django.test import Client
call_command("collectstatic", interactive=False, verbosity=0)
client = Client(enforce_csrf_checks=True, headers={{"Host": "{host}", "Origin": "http://{host}"}})
call_command("migrate", verbosity=0)
User.objects.create_user("ada", password="correct horse")
client.get("/sign-in/")
form = {{"username": "ada", "password": "correct horse", "csrfmiddlewaretoken": client.cookies["csrftoken"].value}}
print(client.post("/sign-in/", form).status_code)
"""
HSTS = """
from django.test import Client
print(Client().get("/", secure=True, headers={"Host": "forms.example.edu"})["Strict-Transport-Security"])
"""


def test_migrations_are_up_to_date(db, capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert "No changes detected" in capsys.readouterr().out


def test_the_demo_is_seeded_once_with_named_profiles_from_labelled_simulation(db):
    teacher, round_ = seed_demo()
    assert seed_demo() == (teacher, round_)
    assert teacher.check_password(demo_password())
    assert not teacher.is_staff
    models = round_.questionnaire.stored_models.order_by("pk")
    assert [(s.model.profiles, s.is_named, s.simulated) for s in models] == [(n, True, True) for n in (4, 4, 3, 3)]
    assert "simulated" in Student(round_).welcome.text


def test_the_secret_key_is_generated_once_and_kept_private(tmp_path):
    key = environment.read_secret_key(tmp_path)
    assert len(key) >= 50
    assert environment.read_secret_key(tmp_path) == key
    assert [(path.name, path.stat().st_mode & 0o777) for path in tmp_path.iterdir()] == [("secret-key", 0o600)]


@pytest.mark.parametrize(
    "value",
    ["forms.example.edu", "https://example.edu/forms", "http://[::1", "http://a b", "http://a:x", "http://me@a"],
)
def test_a_misspelt_public_url_stops_start_up(monkeypatch, value):
    monkeypatch.setenv("EDUFORM_PUBLIC_URL", value)
    with pytest.raises(ImproperlyConfigured, match="must look like"):
        environment.read_public_url()


def test_commands_do_their_linear_algebra_on_one_thread(tmp_path, monkeypatch):
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        monkeypatch.delenv(name, raising=False)
    code = "import threadpoolctl; print({each['num_threads'] for each in threadpoolctl.threadpool_info()})"
    assert shell(tmp_path, code) == "{1}"


@pytest.mark.parametrize(
    ("value", "spelt"),
    [
        ("https://Kysely.Jyväskylä.example:443/", "https://kysely.xn--jyvskyl-7wae.example"),
        ("http://straße.example:8000", "http://xn--strae-oqa.example:8000"),
        ("http://[2001:DB8:0::1]:8000", "http://[2001:db8::1]:8000"),
        ("http://192.0.2.1:80", "http://192.0.2.1"),
    ],
)
def test_the_public_url_is_spelt_as_a_browser_would(monkeypatch, value, spelt):
    monkeypatch.setenv("EDUFORM_PUBLIC_URL", value)
    assert environment.read_public_url().geturl() == spelt


@pytest.mark.parametrize(("typed", "sent"), [("ä.example", "xn--4ca.example"), ("[2001:db8::1]:81",) * 2])
def test_a_teacher_signs_in_at_an_unusual_address(tmp_path, typed, sent):
    assert shell(tmp_path, SIGN_IN.format(host=sent), EDUFORM_PUBLIC_URL=f"http://{typed}") == "302"


@pytest.mark.parametrize(("flag", "extras"), [("", ""), ("1", "; includeSubDomains; preload")])
def test_hsts_reaches_beyond_the_host_only_when_asked(tmp_path, flag, extras):
    flags = {"EDUFORM_HSTS_SUBDOMAINS": flag, "EDUFORM_HSTS_PRELOAD": flag}
    assert shell(tmp_path, HSTS, EDUFORM_PUBLIC_URL="https://forms.example.edu", **flags) == f"max-age=31536000{extras}"


def test_preloading_without_subdomains_stops_start_up(monkeypatch):
    monkeypatch.setenv("EDUFORM_HSTS_PRELOAD", "1")
    with pytest.raises(ImproperlyConfigured, match="EDUFORM_HSTS_SUBDOMAINS"):
        environment.read_hsts_reach()


def test_compose_passes_on_every_documented_setting():
    table = (ROOT / "docs/operating.md").read_text("utf-8").partition("## Settings")[2].partition("\n## ")[0]
    documented = set(re.findall(r"`([A-Z]+_[A-Z_]+)`", table))
    passed = set(re.findall(r"^ +([A-Z_]+): .*\$\{", (ROOT / "compose.yaml").read_text("utf-8"), re.MULTILINE))
    assert documented - passed == {"EDUFORM_DATA_DIR"}  # The image sets it to its volume.


def test_an_oversized_paste_is_told_its_cause(owner):
    response = owner.post("/questionnaires/new/", {"title": "x" * 3 * 2**20})
    assert (response.status_code, "2.5\xa0MB of text" in response.text) == (400, True)
    assert "EDUFORM_PUBLIC_URL" not in response.text


def test_a_request_that_the_server_would_not_keep_is_told_its_cause(owner, settings):
    settings.MOST_REQUEST_BYTES = 100
    assert "too much to send" in owner.post("/import/", {"file": "x" * 100}).text


def test_an_unknown_host_is_told_of_the_public_url(client):
    response = client.get("/sign-in/", headers={"Host": "elsewhere.example"})
    assert (response.status_code, "EDUFORM_PUBLIC_URL" in response.text) == (400, True)


def test_a_students_page_skips_the_teachers_middleware_and_keeps_its_headers(client, plain_round):
    response = client.get(plain_round.student_path)
    assert not {"session", "user", "_messages"} & vars(response.wsgi_request).keys()
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert (response["X-Content-Type-Options"], response["Referrer-Policy"]) == ("nosniff", "no-referrer")
    assert client.get(plain_round.student_path, headers={"Host": "elsewhere.example"}).status_code == 400


def test_a_view_that_needs_an_account_never_skips_the_middleware(monkeypatch):
    monkeypatch.setattr("eduform.site.middleware.STUDENT_PATHS", ("/",))
    paths = ["/a/token/1/2/", "/r/slug/", "/import/", "/sign-in/", "/nowhere/"]
    assert [path for path in paths if find_student_view(path)] == paths[:2]
