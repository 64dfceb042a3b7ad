import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command

from benchmarks.site import shell
from eduform.demo.seeding import demo_password, seed_demo
from eduform.site import environment
from tests.student import Student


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


@pytest.mark.parametrize("value", ["forms.example.edu", "https://example.edu/forms"])
def test_a_misspelt_public_url_stops_start_up(monkeypatch, value):
    monkeypatch.setenv("EDUFORM_PUBLIC_URL", value)
    with pytest.raises(ImproperlyConfigured, match="must look like"):
        environment.read_public_url()


def test_commands_do_their_linear_algebra_on_one_thread(tmp_path, monkeypatch):
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        monkeypatch.delenv(name, raising=False)
    code = "import threadpoolctl; print({each['num_threads'] for each in threadpoolctl.threadpool_info()})"
    assert shell(tmp_path, code) == "{1}"
