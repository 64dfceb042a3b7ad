"""All the people here are invented."""

import io

import numpy as np
import pytest
import xlsxwriter

from questionnaires.errors import InputError
from questionnaires.participants.lists import find_language, open_file, open_text, read_people
from questionnaires.reading.rosters.entries import STORED

ADA, BO = "Ada Aho|071|ada@x.example|7A", "Bo Öst|072|bo@x.example|7B"
ROWS = "Ada,Aho,071,ada@x.example,7A\nBo,Öst,072,bo@x.example,7B"


def people(rows):
    reading = read_people(rows)
    assert not reading.problems
    return ["|".join(filter(None, (getattr(entry, name) for name in STORED))) for entry in reading.entries]


@pytest.mark.parametrize(
    "header",
    [
        '"First name","Last name","ID number","Email address",Groups\n',
        "Etunimi,Sukunimi,Opiskelijanumero,Sähköposti,Ryhmä\n",
        "Vorname,Name,Matrikelnummer,E-Mail-Adresse,Klasse\n",
        "Prénom,Nom,Numéro d’identification,Adresse de courriel,Groupe\n",
        "Nombre,Apellido(s),Número de ID,Dirección de correo,Grupo\n",
        "Imię,Nazwisko,Numer,Poczta,Oddział\n",
        "Study skills 2027\n\nfirst_name,last_name,student_id,e-mail,class\n,,,,\n",
        "",
    ],
)
@pytest.mark.parametrize("separator", ",;\t")
def test_headers(header, separator):
    assert people(open_text((header + ROWS).replace(",", separator))) == [ADA, BO]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada\n\nBo\nAda\n", ["Ada", "Bo", "Ada"]),
        ("```\nAda\n-----\nBo\n```", ["Ada", "Bo"]),
        ('"Ada\nAho"\nBo', ["Ada Aho", "Bo"]),
        ("id,name\nNaN,Nan\n#REF!,Bo\n7,Total", ["Nan", "Bo"]),
        ("Ada Aho\t20 241\nBo Öst\t20 242", ["Ada Aho|20 241", "Bo Öst|20 242"]),
        ("Name\nAda\nBo", ["Ada", "Bo"]),
        ("Class 7A:\nAda\nBo", ["Ada", "Bo"]),
        ("Study skills\n\nAda\nBo\nCy", ["Ada", "Bo", "Cy"]),
        ("Pupil 1\nPupil 2\nPupil 3", ["Pupil 1", "Pupil 2", "Pupil 3"]),
        ("101\n102\n103", ["101", "102", "103"]),
        ("Aho, Ada\nÖst, Bo", ["Aho, Ada", "Öst, Bo"]),
        ("Name\nAho, Ada\nÖst, Bo", ["Aho, Ada", "Öst, Bo"]),
        ("Ada Aho\nBo Öst\nDoe, Cy\nDee Ek", ["Ada Aho", "Bo Öst", "Doe, Cy", "Dee Ek"]),
        ("van der Berg, Ada\nde la Cruz, Bo", ["van der Berg, Ada", "de la Cruz, Bo"]),
        ('"Bo" Öst\nAda', ['"Bo" Öst', "Ada"]),
        ("Ada Aho, Art\nBo Öst, Art\nCy Doe, Maths", ["Ada Aho|Art", "Bo Öst|Art", "Cy Doe|Maths"]),
        ('"Aho, Ada" <a@x.example>; Bo <b@x.example>', ["Aho, Ada|a@x.example", "Bo|b@x.example"]),
        ("Ada <a@x.example>,\nBo\nCy <c@x.example>", ["Ada|a@x.example", "Bo", "Cy|c@x.example"]),
        ("Ada Aho a@x.example\nBo b@x.example", ["Ada Aho|a@x.example", "Bo|b@x.example"]),
        ("7A,Ada <a@x.example>\n7A,Bo <b@x.example>", ["Ada|a@x.example|7A", "Bo|b@x.example|7A"]),
        ("a@x.example\nb@x.example", ["a@x.example", "b@x.example"]),
        ("a@x.example; b@x.example; c@x.example", ["a@x.example", "b@x.example", "c@x.example"]),
        ("1\tAda Aho\n2\tBo Öst\n3\tCy Doe", ["Ada Aho", "Bo Öst", "Cy Doe"]),
        ("suomi\t123.0\tAda Aho\nsv-SE\t0124\tBo Öst", ["Ada Aho|123|fi", "Bo Öst|0124|sv"]),
        ("Name,Parent e-mail,Role\nAda,p@x.example,Student\nBo,q@x.example,Student", ["Ada", "Bo"]),
        ("Name,First name\nAda Aho,Ada\nBo Öst,Bo", ["Ada Aho", "Bo Öst"]),
        ("id,name,group\n5,Ada,\n5,Ada,7A\nid,name,group\n6,Bo,-", ["Ada|5|7A", "Bo|6"]),
        ("id,name,email\n5,Ada,home@x.example\n6,Bo,home@x.example", ["Ada|5|home@x.example", "Bo|6|home@x.example"]),
        (
            "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (12)\n,,,,,Manual Posting\n    Points Possible,,,,,10\n"
            '"Aho, Ada",9001,071,ada@x.example,7A,8\n"Student, Test",9002,,4f2a9c,7A,',
            ["Aho, Ada|071|ada@x.example|7A"],
        ),
        (
            "Last Name,First Name,Email Address,Essay\nDate,,,Sep 1\nPoints,,,100\nAho,Ada,ada@x.example,88",
            ["Ada Aho|ada@x.example"],
        ),
    ],
)
def test_lists_as_people_write_them(text, expected):
    assert people(open_text(text)) == expected
    assert people(open_file(text.encode())[0]) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    text = f"Etunimi,Sukunimi,Tunniste,Sähköposti,Ryhmä\n{ROWS}"
    assert people(open_file(text.encode(encoding))[0]) == [ADA, BO]


def test_a_workbook_with_numbers_for_ids():
    with xlsxwriter.Workbook(file := io.BytesIO()) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in {0: ["Autumn"], 2: ["Id", "Name", "Group"], 3: [202400123456, "Ada", 7]}.items():
            sheet.write_row(number, 1, row)
    assert people(open_file(file.getvalue())[0]) == ["Ada|202400123456|7"]


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("5,Ada,,\n6,Cy,,\n05,Bo,,", "Rows 2, 4: the id 5 has two names, “Ada” and “Bo”."),
        ("5,Ada,,7A\n5,Ada,,7B", "Rows 2, 3: the id 5 is in two groups"),
        (",Ada,a@x.example,7A\n,Ada,A@x.example,7B", "Rows 2, 3: a@x.example is in two groups"),
        ('5,Ada,,"7A, 7B"', "Row 2: “7A, 7B” is several groups"),
        ("5,Ada,a@x,", "Row 2: “a@x” is not an e-mail address."),
        ("2.024E+11,Ada,,", "Row 2: a spreadsheet has rounded the id"),
        (f"5,{'a' * 201},,", "Row 2: a cell is longer than 200"),
    ],
)
def test_problems_name_their_rows(rows, problem):
    (found,) = read_people(open_text(f"id,name,email,groups\n{rows}")).problems
    assert found.startswith(problem)


def test_common_names_in_a_large_school_are_not_taken_for_groups():
    draw = np.random.default_rng(0).zipf(1.4, (1500, 2)) % 676
    names = [[f"{chr(65 + n % 26)}{chr(97 + n // 26)}nen" for n in row] for row in draw]
    text = "\n".join(f"{first}\t{last}\t{['Art', 'Maths'][n % 2]}" for n, (first, last) in enumerate(names))
    assert people(open_text(text))[1] == f"{' '.join(names[1])}|Maths"


def test_languages():
    expected = {"FI": "fi", "Finnish": "fi", "suomi": "fi", "ruotsi": "sv", "sv_SE": "sv", "pt-BR": "pt-br"}
    expected |= {"Deutsch (de)": "de", "francais": "fr", "zh-CN": "zh-hans", "العربيّة": "ar", "Elvish": "", "-": ""}
    assert {text: find_language(text) for text in expected} == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"Ada\n" * 20_001, "at most 20,000"), (b" \n", "empty"), (b"PK\x03\x04", "cannot be read")],
    ids=["too many", "empty", "damaged"],
)
def test_what_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        read_people(open_file(content)[0])
