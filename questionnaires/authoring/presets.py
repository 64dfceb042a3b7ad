"""Ready scales, in each language of the student's pages (model-translated), and a ready questionnaire."""

from functools import cache

from django.utils.translation import gettext_lazy as _

from ..schema.definition import Definition, Part, Question, fold, number_options
from ..schema.kinds import TEXT

PRESET_NAMES = {
    "agreement": _("Agreement, five steps"),
    "frequency": _("Frequency, five steps"),
    "quality": _("Quality, five steps"),
    "yes_no": _("No or yes"),
    "five": _("Numbers 1 to 5"),
    "ten": _("Numbers 0 to 10"),
}
LABELS = {
    "agreement": {
        "en": "Strongly disagree|Disagree|Neutral|Agree|Strongly agree",
        "fi": "Täysin eri mieltä|Jokseenkin eri mieltä|Ei samaa eikä eri mieltä|Jokseenkin samaa mieltä"
        "|Täysin samaa mieltä",
        "es": "Totalmente en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo|Totalmente de acuerdo",
        "de": "Stimme gar nicht zu|Stimme eher nicht zu|Teils/teils|Stimme eher zu|Stimme voll zu",
        "fr": "Pas du tout d’accord|Plutôt pas d’accord|Neutre|Plutôt d’accord|Tout à fait d’accord",
    },
    "frequency": {
        "en": "Never|Rarely|Sometimes|Often|Always",
        "fi": "Ei koskaan|Harvoin|Joskus|Usein|Aina",
        "es": "Nunca|Rara vez|A veces|A menudo|Siempre",
        "de": "Nie|Selten|Manchmal|Oft|Immer",
        "fr": "Jamais|Rarement|Parfois|Souvent|Toujours",
    },
    "quality": {
        "en": "Poor|Fair|Good|Very good|Excellent",
        "fi": "Huono|Tyydyttävä|Hyvä|Erittäin hyvä|Erinomainen",
        "es": "Malo|Regular|Bueno|Muy bueno|Excelente",
        "de": "Schlecht|Mittelmäßig|Gut|Sehr gut|Ausgezeichnet",
        "fr": "Mauvais|Moyen|Bon|Très bon|Excellent",
    },
    "yes_no": {"en": "No|Yes", "fi": "Ei|Kyllä", "es": "No|Sí", "de": "Nein|Ja", "fr": "Non|Oui"},
    "true_false": {
        "en": "True|False",
        "fi": "Tosi|Epätosi",
        "es": "Verdadero|Falso",
        "de": "Wahr|Falsch",
        "fr": "Vrai|Faux",
    },
    "other": {"en": "Other", "fi": "Muu", "es": "Otro", "de": "Sonstiges", "fr": "Autre"},
    "workload": {
        "en": "Much too light|A little light|About right|A little heavy|Much too heavy",
        "fi": "Aivan liian kevyt|Hieman kevyt|Sopiva|Hieman raskas|Aivan liian raskas",
        "es": "Demasiado ligera|Algo ligera|Adecuada|Algo pesada|Demasiado pesada",
        "de": "Viel zu gering|Etwas zu gering|Genau richtig|Etwas zu hoch|Viel zu hoch",
        "fr": "Beaucoup trop légère|Un peu légère|Adaptée|Un peu lourde|Beaucoup trop lourde",
    },
    "attendance": {
        "en": "Less than half|More than half|Nearly all",
        "fi": "Alle puolet|Yli puolet|Lähes kaikki",
        "es": "Menos de la mitad|Más de la mitad|Casi todas",
        "de": "Weniger als die Hälfte|Mehr als die Hälfte|Fast alle",
        "fr": "Moins de la moitié|Plus de la moitié|Presque tous",
    },
    "five": {"en": "1|2|3|4|5"},
    "ten": {"en": "0|1|2|3|4|5|6|7|8|9|10"},
}
FEEDBACK_STATEMENTS = {
    "Teaching": (
        "The goals of the course were clear to me.",
        "Difficult ideas were explained so that I could follow.",
        "The materials helped me learn.",
        "I felt welcome to ask questions.",
    ),
    "Assessment": (
        "I knew what was expected in assignments and exams.",
        "Feedback on my work helped me improve.",
        "The assessment matched what was taught.",
    ),
    "Learning": (
        "I learnt a lot on this course.",
        "The course made me more interested in the subject.",
        "I can use what I learnt.",
    ),
}


def preset_labels(preset: str, language: str) -> list[str]:
    return LABELS[preset].get(language, LABELS[preset]["en"]).split("|")


def translate_ready(question: Question, own: str, language: str) -> dict[str, str]:
    """By label: all of a ready scale's, in either direction, or else that of “Other”."""
    language = language.partition("-")[0]
    offered = [question.labels, question.labels[:-1], question.labels[-1:]] if question.has_other else [question.labels]
    found: dict[str, str] = {}
    for labels in offered:
        for words in _ready_words(own, language):
            if words.keys() == set(map(fold, labels)):
                found |= {label: words[fold(label)] for label in labels}
    return found


@cache
def _ready_words(own: str, language: str) -> list[dict[str, str]]:
    scales = [scale for scale in LABELS.values() if own in scale and language in scale]
    return [dict(zip(fold(scale[own]).split("|"), scale[language].split("|"), strict=True)) for scale in scales]


def course_feedback() -> Definition:
    agreement = number_options(preset_labels("agreement", "en"))
    statements = [
        Question(
            f"{subscale.lower()}{number}", text, agreement, subscale=subscale, may_not_apply=subscale == "Assessment"
        )
        for subscale, texts in FEEDBACK_STATEMENTS.items()
        for number, text in enumerate(texts, 1)
    ]
    workload = number_options(preset_labels("workload", "en"))
    attendance = number_options(preset_labels("attendance", "en"))
    others = [
        Question("workload", "How was the workload?", workload),
        Question(
            "overall", "How was the course as a whole?", number_options(preset_labels("quality", "en")), always_ask=True
        ),
        Question("attendance", "How many of the classes did you attend?", attendance, background=True),
        Question("keep", "What helped you learn the most?", kind=TEXT),
        Question("change", "What one thing would you change?", kind=TEXT),
    ]
    introduction = "Your answers help to make this course better for the next group."
    return Definition("Course feedback", (Part("course", "The course", (*statements, *others)),), introduction)
