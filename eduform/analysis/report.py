"""A report for a paper: one HTML file, with no script, that asks for nothing outside itself."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import metadata, resources

from profiles.families.methods import RowOrigins, methods_paragraph

from .exhibits import Analysis, Exhibit
from .fit_figures import count_of, is_own_sample
from .report_exhibits import escape, is_long, write_figure, write_table
from .solution import Solution

POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
DATA = {True: "Simulated", False: "Not simulated by EDUFORM", None: "Whether they were simulated is not recorded"}


@dataclass(frozen=True)
class Provenance:
    """What a solution cannot tell of itself."""

    title: str = "Latent class analysis"
    source: str = ""  # a file's name, say
    simulated: bool | None = None  # None where it is not known
    seed: int | None = None  # of the analyses
    origins: RowOrigins | None = None
    cautions: Sequence[str] = ()


UNKNOWN = Provenance()


def write_report(solution: Solution, analyses: Iterable[Analysis], provenance: Provenance = UNKNOWN) -> str:
    """It holds no date, so the same input gives the same file."""
    analyses, numbers = list(analyses), _Numbers()
    sections = [("methods", "Methods", "\n".join(map(_paragraph, list_methods(solution, analyses, provenance))))]
    sections += [(f"section-{n}", each.title, _write_analysis(each, numbers)) for n, each in enumerate(analyses, 1)]
    if numbers.appendix:
        sections.append(("appendix", "Appendix: long tables", "\n".join(numbers.appendix)))
    facts = "".join(f"<dt>{name}</dt><dd>{escape(fact)}</dd>" for name, fact in _list_facts(solution, provenance))
    contents = "".join(f'<li><a href="#{anchor}">{escape(title)}</a></li>' for anchor, title, _body in sections)
    lines = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n<link rel="icon" href="data:,">',
        f"<title>{escape(provenance.title)}</title>",
        f"<style>\n{resources.files(__package__).joinpath('report.css').read_text(encoding='utf-8')}</style>",
        f"</head>\n<body>\n<main>\n<h1>{escape(provenance.title)}</h1>\n<dl>{facts}</dl>",
        *(f'<p class="caution">{escape(caution)}</p>' for caution in list_cautions(solution, provenance)),
        f'<nav aria-label="Contents"><ul>{contents}</ul></nav>',
        *(f'<section id="{anchor}">\n<h2>{escape(title)}</h2>\n{body}\n</section>' for anchor, title, body in sections),
        "</main>\n</body>\n</html>\n",
    ]
    return "\n".join(lines)


def find_version() -> str:
    try:
        return metadata.version("eduform")
    except metadata.PackageNotFoundError:
        return "(not installed, so of unknown version)"


def list_methods(solution: Solution, analyses: Sequence[Analysis], provenance: Provenance) -> list[str]:
    """The model's paragraph, and the analyses'."""
    is_own = not len(solution.answers) or is_own_sample(solution)
    rows = count_of(len(solution.answers), "respondent")
    origins = provenance.origins or RowOrigins(adaptive=int(solution.adaptive.sum()))
    of_model = methods_paragraph(solution.fitted, origins if is_own else None)
    of_analyses = [
        "The respondents were simulated." if provenance.simulated else "",
        "" if is_own else f"The model was then applied, unchanged, to the answers of {rows}. {origins.sentence}",
        *dict.fromkeys(each.methods for each in analyses),
        f"All was computed with EDUFORM {find_version()}.",
    ]
    return [of_model, " ".join(" ".join(of_analyses).split())]


def list_cautions(solution: Solution, provenance: Provenance) -> list[str]:
    cautions = ["These respondents were simulated. Nothing here is about real people."] if provenance.simulated else []
    if solution.fitted.candidates and len(solution.answers) and not is_own_sample(solution):
        cautions.append(
            "These are not the responses that the model was fitted to, or not with the same weights: it had "
            f"{count_of(solution.fitted.rows, 'respondent')}, and these {len(solution.answers):,} give another "
            "log-likelihood. The profiles, their shares and the table of fits are those of the earlier sample."
        )
    return [*cautions, *provenance.cautions]


def _list_facts(solution: Solution, provenance: Provenance) -> list[tuple[str, str]]:
    fitted, styles = solution.fitted, len(solution.mixture.style_weights)
    kind = f"{solution.mixture.kind} mixture{f' with {styles} styles' if styles > 1 else ''}"
    seeds = [
        f"{fitted.seed} for the fit" if fitted.candidates else "",
        "" if provenance.seed is None else f"{provenance.seed} for the analyses",
    ]
    size = f"{count_of(len(solution.answers), 'respondent')}, {count_of(len(solution.model.questions), 'question')}"
    facts = [
        ("Source", provenance.source),
        ("Responses", size + ("" if solution.weights is None else ", with survey weights")),
        ("Data", DATA[provenance.simulated]),
        ("Model", f"{count_of(fitted.profiles, 'profile')}; {'from theory' if fitted.from_theory else kind}"),
        ("Seed", ", ".join(filter(None, seeds))),
        ("Software", f"EDUFORM {find_version()}"),
    ]
    return [(name, fact) for name, fact in facts if fact]


class _Numbers:
    """Numbers the tables and figures in their order, and keeps the long tables for the end."""

    def __init__(self) -> None:
        self.tables = self.figures = 0
        self.appendix: list[str] = []

    def place(self, table: Exhibit) -> str:
        if not is_long(table):
            self.tables += 1
            return write_table(table, str(self.tables))
        number = f"A{len(self.appendix) + 1}"
        self.appendix.append(write_table(table, number))
        return f'<p>In the appendix: <a href="#table-{number}">Table {number}</a>, <i>{escape(table.title)}</i>.</p>'


def _write_analysis(analysis: Analysis, numbers: _Numbers) -> str:
    pieces, shown = list(map(_paragraph, analysis.findings)), []
    for table in analysis.tables:
        # With few questions, a table of the worst cases can be the table of all.
        if table.rows and (content := (list(table.columns), table.spelt)) not in shown:
            shown.append(content)
            pieces.append(numbers.place(table))
    for diagram in analysis.figures:
        numbers.figures += 1
        pieces.append(write_figure(diagram, numbers.figures))
    return "\n".join(pieces)


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"
