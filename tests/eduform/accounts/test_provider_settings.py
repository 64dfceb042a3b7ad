import subprocess
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from benchmarks.site import site_environment
from eduform.accounts.oidc.configuration import IdentityProvider, JoiningRule
from eduform.site.environment import read_identity_provider

WHOLE = {"ISSUER": "https://login.example.edu/", "CLIENT_ID": "forms", "CLIENT_SECRET": "s3cret", "NAME": "Campus ID"}


@pytest.fixture
def read(monkeypatch):
    def read(**changes):
        for name, value in (WHOLE | changes).items():
            monkeypatch.setenv(f"EDUFORM_OIDC_{name}", value)
        return read_identity_provider()

    return read


def test_empty_variables_mean_no_provider(read):
    assert read(**dict.fromkeys(WHOLE, "")) is None


def test_by_default_the_rule_admits_nobody(read):
    assert read() == IdentityProvider("Campus ID", "https://login.example.edu/", "forms", "s3cret")
    assert not read().rule.admits("ada@example.edu", {"groups": ["teachers"]})
    assert "s3cret" not in repr(read())


def test_lists_are_read(read):
    provider = read(
        SCOPES="groups roles",
        JOIN_DOMAINS="Staff.Example.edu, example.org",
        JOIN_CLAIM="groups",
        JOIN_VALUES='All teachers, "cn=staff,dc=example"',
    )
    assert provider.extra_scopes == ("groups", "roles")
    assert provider.rule == JoiningRule(
        {"staff.example.edu", "example.org"}, "groups", {"All teachers", "cn=staff,dc=example"}
    )


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        *((name, " ", f"also needs EDUFORM_OIDC_{name}") for name in WHOLE),
        ("ISSUER", "login.example.edu", "must look like"),
        ("ISSUER", "http://login.example.edu", "Only localhost"),
        ("ISSUER", "https://me:s3cret@login.example.edu", "must look like"),
        ("ISSUER", "https://login.example.edu:port", "must look like"),
        ("ISSUER", "https://login.example.edu/.well-known/openid-configuration", "without /.well-known"),
        ("CLIENT_SECRET", "s3cret\nmore", "one line"),
        ("JOIN_DOMAINS", "@example.edu", "no @ or"),
        ("JOIN_DOMAINS", "*.example.edu", "no @ or"),
        ("JOIN_DOMAINS", ".example.edu", "no @ or"),
        ("JOIN_CLAIM", "groups", "need each other"),
        ("JOIN_VALUES", "teachers", "need each other"),
        ("JOIN_DOMAIN", "example.edu", "Did you mean EDUFORM_OIDC_JOIN_DOMAINS"),
        ("SECRET", "s3cret", "Did you mean EDUFORM_OIDC_CLIENT_SECRET"),
    ],
)
def test_a_mistake_is_named_without_repeating_the_secret(read, name, value, cause):
    with pytest.raises(ImproperlyConfigured, match=cause) as raised:
        read(**{name: value})
    assert "s3cret" not in str(raised.value)


def test_a_misspelt_prefix_stops_the_command_with_one_line(tmp_path):
    variables = site_environment(tmp_path, EDUFORM_ODIC_JOIN_CLAIM="groups", EDUFORM_SECRET_KEY="k" * 50)
    done = subprocess.run([sys.executable, "-m", "eduform", "check"], env=variables, capture_output=True, text=True)
    expected = "EDUFORM_ODIC_JOIN_CLAIM is not a setting. Did you mean EDUFORM_OIDC_JOIN_CLAIM?\n"
    assert (done.returncode, done.stderr) == (1, expected)
