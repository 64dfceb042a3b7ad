"""The report as a file, its figures, and its methods."""

import os
import re
import subprocess
import sys
from base64 import b64decode
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest

from eduform.analysis.drawing import draw_panels
from eduform.analysis.exhibits import P_VALUE, Analysis, Diagram, Exhibit, Quantity, Series
from eduform.analysis.report import Provenance, find_version, write_report
from eduform.analysis.report_contents import list_analyses
from eduform.analysis.solution import Solution
from profiles.engine.mixture.stopping import Stopping
from profiles.families.methods import RowOrigins, methods_paragraph
from profiles.families.mixture import MixtureModel
from profiles.families.protocol import FitOptions, Words
from tests import factories

HOSTILE = '</td></text><script src="//x">&\x00\x1b\ud800'
SVG = "{http://www.w3.org/2000/svg}"


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def solve(profiles=(1, 2, 3), weights=None, **options):
    responses = factories.as_responses(factories.low_and_high().sample(150, np.random.default_rng(0))[0])
    responses = replace(responses, weights=weights)
    options = FitOptions(profiles=profiles, starts=2, seed=7, **options)
    return Solution(MixtureModel.fit(responses.questions, [responses], options, Stopping()), responses)


@pytest.fixture(scope="module")
def solution():
    return solve()


def test_the_report_stands_alone_and_is_the_same_each_time(solution):
    named = replace(solution, words=[Words(HOSTILE, ""), Words("High", "")])
    shares = []
    first, second = (
        write_report(named, list_analyses(named, seed=3, progress=report), Provenance(HOSTILE, HOSTILE, True, 3))
        for report in (shares.append, lambda share: None)
    )
    assert first.encode() == second.encode()
    assert shares[-1] == 1
    parsed = Parsed(first)
    assert "script" not in parsed.tags
    assert '</td></text><script src="//x">&' in parsed.text
    assert all(address.startswith(("#", "data:")) for address in parsed.addresses)
    for fact in (f"EDUFORM {find_version()}", "7 for the fit, 3 for the analyses", "respondents were simulated"):
        assert fact in parsed.text
    for kind in ("Table", "Figure"):
        numbers = [int(number) for number in re.findall(rf"<b>{kind} (\d+)\.", first)]
        assert numbers == list(range(1, len(numbers) + 1)) != []
    saved = [address.partition(",")[2] for address in parsed.addresses if address.startswith("data:image")]
    assert {ElementTree.fromstring(b64decode(each)).tag for each in saved} == {f"{SVG}svg"}


def test_other_rows_are_noticed_and_get_no_standard_errors(solution):
    other = replace(solution, responses=solution.responses.taking(slice(100)))
    analyses = {each.name: each for each in list_analyses(other)}
    assert not analyses["standard_errors"].tables
    assert [table.name for table in analyses["number"].tables] == ["fits"]
    text = Parsed(write_report(other, analyses.values())).text
    assert "not the responses that the model was fitted to" in text
    assert "applied, unchanged, to the answers of 100 respondents" in text


def test_one_profile_has_a_report():
    alone = solve(profiles=(1,))
    text = Parsed(write_report(alone, list_analyses(alone))).text
    assert "A latent class model with 1 class was fitted" in text
    assert "random start" not in text


def test_wide_tables_go_on_and_long_ones_are_in_the_appendix(solution):
    columns = [Quantity("name", "Name"), *(Quantity(f"c{n}", f"Heading{n}", ".1f") for n in range(20))]
    wide = Exhibit("wide", "Wide", columns, [["only", *range(-100, -80)]])
    long = Exhibit("long", "Long", [columns[0], P_VALUE], [[f"r{n}", n / 1e4] for n in range(500)])
    html = write_report(solution, [Analysis("a", "A", tables=[long, wide])])
    assert re.findall(r"<b>(Table .*?)\.</b>", html) == ["Table 1", "Table 1, continued", "Table A1"]
    assert re.findall(r">−(\d+)\.0<", html) == [str(n) for n in range(100, 80, -1)]
    assert (html.count(">only<"), html.count("&lt; 0.001"), "r499" in html) == (2, 10, True)


def marks_of(svg):
    return [path.attrib for path in ElementTree.fromstring(svg).iter(f"{SVG}path")]


def test_points_stand_at_their_values_and_gaps_are_not_joined():
    (svg,) = draw_panels(Diagram("d", "D", list("abcd"), "Step", "Value", [Series("s", [0, 10, None, 5])]))
    root = ElementTree.fromstring(svg)
    texts = {each.text: float(each.get("y")) - 4 for each in root.iter(f"{SVG}text")}
    heights = [[float(y) for y in re.findall(r"M[\d.]+ ([\d.]+)", mark["d"])] for mark in marks_of(svg)]
    assert heights == [[texts["0"], texts["10"]], [(texts["0"] + texts["10"]) / 2]]
    assert {"Step", "Value"} <= texts.keys()
    assert "style" not in svg


def test_many_questions_take_several_panels_and_profiles_differ_without_colour():
    steps = [f"Question number {n}" for n in range(135)]
    series = [Series(f"P{k}", [k] * 135, profile=k + 1) for k in range(8)]
    panels = draw_panels(Diagram("d", "D", steps, "Question", "Mean", series))
    labels = [text.text for svg in panels for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]
    assert [label for label in labels if label in steps] == steps
    assert all(int(ElementTree.fromstring(svg).get("height")) < 900 for svg in panels)
    legend = marks_of(panels[0])[:8]
    assert len({(mark["d"].partition("m")[2], mark["fill"] == "#fff") for mark in legend}) == 8


@pytest.mark.parametrize("values", [[None, None], [0, 0], [-3.5, -3.5], [1e-12, 2e-12], [float("inf"), 1e20]])
def test_any_values_can_be_drawn(values):
    (svg,) = draw_panels(Diagram("d", "D", ["a", ""], "", "", [Series("s", values, [None, (0, float("inf"))])]))
    assert not re.search(r"\b(nan|inf)\b", svg)


def test_the_methods_claim_nothing_of_how_people_were_asked(solution):
    text = methods_paragraph(solution.fitted)
    assert not re.search("presented|adaptive|weight", text)
    assert "A short form was simulated" in text
    assert "with 1 to 3 classes" in text
    told = methods_paragraph(solution.fitted, RowOrigins(imported=100, in_full=20, adaptive=30))
    assert "100 came from imported data, 20 had the full form in EDUFORM and 30 had items chosen adaptively" in told


def test_the_methods_follow_the_fit():
    text = methods_paragraph(solve((2, 4), weights=np.tile([1.0, 3.0], 75), prior=0).fitted)
    for claim in ("with 2 and 4 classes", "maximum likelihood", "design effect (1.25", "compared by BIC", "unordered"):
        assert claim in text


def test_it_needs_neither_settings_nor_matplotlib():
    code = (
        "import sys, eduform.analysis.report, eduform.analysis.report_contents; from django.conf import settings; "
        "print(settings.configured, 'matplotlib' in sys.modules)"
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DJANGO")}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert done.stdout == "False False\n", done.stderr
