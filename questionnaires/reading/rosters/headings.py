"""What the columns of a list of people are called, by schools and by Moodle, Canvas and Google Classroom."""

import re
import unicodedata
from enum import StrEnum


class Detail(StrEnum):
    NAME = "name"
    FIRST = "first"
    LAST = "last"
    ID = "student_id"
    EMAIL = "email"
    GROUP = "group"
    LANGUAGE = "language"


# Where a file has several for one detail, the earlier is taken: the school's own id before the LMS's.
HEADINGS = {
    Detail.NAME: "full name|student name|name of student|name|names|display name|student|students|pupil|pupils"
    "|pupil name|participant|participants|participant name|learner|user full name|sortable name|name and surname"
    "|first name last name|first name surname|last name first name|first and last name|class list|roster"
    "|koko nimi|nimi|nimet|opiskelijan nimi|oppilaan nimi|opiskelija|opiskelijat|oppilas|oppilaat|osallistuja"
    "|osallistujat|etunimi sukunimi|sukunimi etunimi|vollständiger name|namen|vorname nachname|name vorname"
    "|vor- und nachname|schüler|schüler/in|schülername|teilnehmer|teilnehmer/in|teilnehmende|studierende"
    "|nom complet|nom et prénom|nom prénom|prénom nom|nom|noms|nom de l'élève|nom de l'étudiant|élève|élèves|étudiant"
    "|étudiants|nombre completo|nombre y apellidos|apellidos y nombre|nombre|nombres|nombre del alumno"
    "|nombre del estudiante|alumno|alumno/a|alumnos|estudiante|estudiantes|participante|namn|elev",
    Detail.FIRST: "first name|first names|given name|given names|forename|forenames|first|student first name"
    "|preferred name|kutsumanimi|etunimi|etunimet|vorname|vornamen|rufname|prénom|prénoms|nombre de pila|förnamn",
    Detail.LAST: "last name|surname|family name|last|student last name|sukunimi|nachname|familienname|zuname"
    "|nom de famille|apellidos|apellido|primer apellido|apellido 1|apellido paterno|efternamn",
    Detail.ID: "student id|student number|student no|student nr|student id number|id number|sis user id|sis id"
    "|pupil id|pupil number|participant id|matriculation number|registration number|roll number|opiskelijanumero"
    "|opiskelijanro|oppilasnumero|oppijanumero|tunnistenumero|id-numero|tunniste|matrikelnummer|matrikelnr"
    "|id-nummer|schülernummer|schüler-id|numéro étudiant|numéro d'étudiant|n° étudiant|numéro d'identification"
    "|matricule|identifiant|número de id|número de estudiante|número de identificación|matrícula"
    "|número de matrícula|identificador|studentnummer|user id|id|canvas user id|username|tunnus|käyttäjätunnus"
    "|anmeldename|benutzername|kennung|nom d'utilisateur|nombre de usuario|sis login id|login id",
    Detail.EMAIL: "student email|email address|email|emails|mail|mail address|sähköpostiosoite|sähköposti|s-posti"
    "|e-mail-adresse|mailadresse|adresse de courriel|adresse courriel|courriel|adresse e-mail|adresse mail|mél"
    "|adresse électronique|dirección de correo|dirección de correo electrónico|correo electrónico|correo|e-post"
    "|e-postadress",
    Detail.GROUP: "group|class|section|sections|groups|group name|class name|course|course name|cohort|homeroom"
    "|tutor group|ryhmä|luokka|ryhmät|opetusryhmä|kurssi|gruppe|klasse|gruppen|kurs|lerngruppe|abschnitt|groupe"
    "|classe|groupes|cours|grupo|clase|sección|secciones|grupos|curso|grupp|klass",
    Detail.LANGUAGE: "language|preferred language|lang|locale|language code|mother tongue|kieli|asiointikieli"
    "|opetuskieli|äidinkieli|sprache|bevorzugte sprache|muttersprache|langue|langue préférée|idioma"
    "|idioma preferido|lengua|språk",
}
SECOND_SURNAMES = "segundo apellido|apellido 2|apellido materno"
# Under these, Moodle and Canvas list all of a person's groups in one cell.
SEVERAL_GROUPS = "groups|ryhmät|gruppen|groupes|grupos|sections|secciones"
# Rows of a gradebook that are nobody.
NOBODY = (
    "points possible|student, test|test student|class average|average|overall average|date|points|total|yhteensä"
    "|keskiarvo|mögliche punkte|gesamt|summe|points possibles|moyenne de la classe|puntos posibles|puntos|fecha"
)
SOMEONE_ELSES = re.compile("parent|guardian|teacher|tutor|huoltaj|opettaj|eltern|lehr|enseignant|padre|madre|profesor")


def heading_key(text: str) -> str:
    """Its letters and digits, without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def is_among(text: str, words: str) -> bool:
    return heading_key(text) in _KEYS[words]


def find_heading(text: str) -> tuple[Detail, int] | None:
    """With its rank among the headings of that detail. A remark in brackets is passed over."""
    return _KNOWN.get(heading_key(text)) or _KNOWN.get(heading_key(re.split(r"[(\[]", text)[0]))


_KEYS = {words: set(map(heading_key, words.split("|"))) for words in (SECOND_SURNAMES, SEVERAL_GROUPS, NOBODY)}
_KNOWN = {
    heading_key(heading): (detail, rank)
    for detail, headings in HEADINGS.items()
    for rank, heading in enumerate(headings.split("|"))
}
