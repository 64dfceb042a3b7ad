"""What a column's header says of it, in English and, model-translated, in Finnish, Spanish, German and French."""

import re
import unicodedata
from functools import lru_cache

from ...schema.definition import fold
from ..tables import Column

# These four match a whole header, without spaces and punctuation.
ABOUT_THE_RESPONSE = re.compile(
    r"(respondent|response|student|participant|subject|user|case|record|row|person|collector|session)"
    r"(id|code|key|set|type|number|no|nr)?|id(number)?|nr|index|unnamed0|token|seed|customdata\d*|rightanswer\d+"
    r"|(whatis)?(your|recipient)?((first|last|full|given|family|sur|user|student)?name|email(address)?)|pupil|phone"
    r"|ip(address|addr)?|location(latitude|longitude|accuracy)|external(data)?reference|ref(errer)?url"
    r"|(start|end|recorded|submit|completion|lastmodified)?(date|time)(stamp|started|submitted|lastaction|taken)?"
    r"|(submitted|started)on|completed?|finished|status|state|progress|duration(inseconds)?|lastpage"
    r"|(start|user)?language|distributionchannel|institution|department|course|totalpoints|(total)?score|grade\d+"
    r"|quizfeedback|qrecaptchascore|(interview|total)time|(group|question)time\d+"
    r"|nimi|etunimi|sukunimi|sähköposti(osoite)?|aikaleima|tunnus|nro|(opiskelija|vastaus)numero|vastauksen(id|tunnus)"
    r"|viimeinensivu|aloituskieli|pisteetyhteensä|kokonaispisteet|arvosana\d{3,}|suorituskerrankesto|oikeavastaus\d+"
    r"|nombre|apellidos?|correo(electrónico)?|marcatemporal|(id|número)derespuesta|últimapágina|lenguajeinicial"
    r"|puntuación|totaldepuntos|calificación\d{3,}|tiemporequerido|respuestacorrecta\d+"
    r"|vorname|nachname|emailadresse|zeitstempel|antwortid|letzteseite|startsprache|(gesamt)?punktzahl"
    r"|matrikelnummer|antwortnummer|bewertung\d{3,}|verbrauchtezeit|richtigeantwort\d+"
    r"|nom|prénom|adresseemail|adressedemessagerie|horodateur|dernièrepage|languededépart"
    r"|iddelaréponse|numérod(eréponse|étudiant)|note\d{3,}|tempsutilisé|réponsecorrecte\d+"
)
BACKGROUND = re.compile(
    r"(gender|sex|age(group|range)?|year(ofstudy|group)?|class|groups?|faculty|programme|major|country|gpa|gradeaverage"
    r"|sukupuoli|ikä|vuosikurssi|ryhmä|género|sexo|edad|grupo|geschlecht|alter|gruppe|sexe|genre|âge|groupe)"
)
TOTAL = re.compile(r"\w*(score|points|pisteet|puntos|puntuación|punktzahl)\w*")
SURVEY_WEIGHT = re.compile(r"(survey|sample|sampling|design|final|case)(weights?|wgt|wt)|painokerroin|gewichtung")
# The others may also name a body's weight, or a question about it.
WEIGHT = re.compile(SURVEY_WEIGHT.pattern + r"|weights?|wgt|wt|paino|peso|gewicht|poids|pond\w*")

# Anywhere in a question's wording.
IDENTIFYING = re.compile(
    r"\b(?:(?:your|first|last|full|given|family|sur|user|nick|student'?s?|pupil'?s?) ?name|initials|e-?mail|address"
    r"|(?:tele)?phone(?: number|\W*$)|(?:student|id|matriculation|mobile|candidate) ?(?:number|id|no|code)|birthday"
    r"|birth ?date|date of birth"
    r"|(?:etu|suku)?nim(?:i|esi)|sähköposti\w*|opiskelijanumero\w*|puhelinnumero\w*|osoit(?:e|teesi)"
    r"|(?:tu|su) nombre|apellidos?|correo|teléfono|matrícula|dirección"
    r"|(?:vor|nach|dein |ihr )name|matrikelnummer|telefonnummer|adresse"
    r"|(?:ton|votre) nom|prénom|courriel|numéro (?:de téléphone|d'étudiant))\b|^\W*(?:name|nombre|nom|id)\W*$"
)
# By which a respondent is known again without a name.
PERSONAL_CODE = re.compile(
    r"\b(?:(?:first|second|third|last) (?:\w+ )?(?:letters?|digits?|numbers?) of your"
    r"|buchstaben? (?:ihres|deines)|lettres? d[eu] (?:votre|ton|prénom)|letras? de [st]u)\b"
)
DESCRIBES_PERSON = re.compile(
    r"\b(?:gender|(?:your|biological) sex|age|how old|year of (?:stud\w+|birth)|(?:academic|school|study) year"
    r"|(?:which|what) (?:year|grade|class|semester|faculty|school|country|region) (?:are|do|of)"
    r"|your faculty|ethnic\w*|race"
    r"|nationality|country|region|province|marital|(?:level of|highest) (?:\w+ )?(?:education|degree)"
    r"|education(?:al)? level|education$|employment status|occupation|income|gpa"
    r"|grade(?: point)? average|field of study|your major|native language|mother tongue"
    r"|years of (?:\w+ )?experience|year were you born|työkokemu\w*|syntymävuo\w*|experiencia laboral|año naciste"
    r"|año de nacimiento|origen étnico|generación|berufserfahrung|geburtsjahr|année de naissance|années d'expérience"
    r"|sukupuol\w*|ikä(?:si|ryhmä\w*)?|ikäinen|vuosikurss\w*|koulutus(?:aste|tausta)\w*|asuinpaik\w*|tiedekun\w*"
    r"|äidinkiel\w*|género|sexo|edad|años tien(?:es|e)|nivel (?:de estudios|educativo)|estado civil|país|ocupación"
    r"|nacionalidad|(?:qué|su|tu) facultad|provincia"
    r"|geschlecht\w*|alter(?:sgruppe)?|wie alt|(?:fach)?semester|studiengang|\w*abschluss"
    r"|bundesland|muttersprache|sexe|votre genre|âge|niveau d'études|nationalité|catégorie socio\w*|filière)\b"
)
QUANTITY = re.compile(
    r"\b(?:how (?:many|much|long|old|far|tall)|number of|hours|minutes|years|average|age|gpa|height|salary"
    r"|income|percent\w*"
    r"|montako|kuinka (?:monta|paljon|kauan)|tuntia|vuotta|keskiarvo|ikä|\w*palkka\w*|\w*tulot|cuánt[oa]s?|horas|años"
    r"|promedio|edad|salario|wie (?:viele?|lange|alt)|anzahl|stunden|jahre|\w*durchschnitt|alter|gehalt|combien"
    r"|nombre d[e']|heures|années|moyenne|âge|salaire)\b|[€$£%]"
)
RATING = re.compile(r"\b(?:scale|rate|asteiko\w+|escala|skala|échelle)\b")
COUNT = re.compile(r"\b(?:how many|number of|montako|kuinka monta|cuánt[oa]s|wie viele|anzahl|combien de|nombre d[e'])")
ASKS_FOR_WORDS = re.compile(
    r"\b(?:comments?|feedback|suggest\w*|explain|describe|why|specify|anything else|in your own words|remarks?"
    r"|kommen\w+|palaute\w*|miksi|kerro|kuvaile|perustele|vapaa sana|comentarios?|sugerencias?|por qué|expli[cq]\w+"
    r"|describ[ae]|anmerkung\w*|warum|begründ\w+|beschreib\w+|commentaires?|pourquoi|précise[rz]|décri\w+|remarques?)\b"
)
ASKS_FOR_TICKS = re.compile(
    r"\b(?:all that apply|(?:select|choose|check|tick) (?:all|up to|one or more)|multiple (?:answers|options)"
    r"|kaikki sopivat|useamman|useita|todas las que|varias opciones|más de una|mehrfach\w+"
    r"|plusieurs (?:réponses|choix))"
)


def is_called(column: Column, pattern: re.Pattern[str]) -> bool:
    return any(pattern.fullmatch(re.sub(r"[\W_]", "", fold(name))) for name in (column.header, column.wording))


def mentions(column: Column, pattern: re.Pattern[str]) -> bool:
    """Teachers leave accents out."""
    return re.search(_unaccented(pattern.pattern), _unaccented(fold(column.name).replace("_", " "))) is not None


@lru_cache(maxsize=64)
def _unaccented(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))


def is_worded(column: Column) -> bool:
    """Whether it reads as a question, and not as a variable's name."""
    return "?" in column.name or len(column.name.split()) > 2
