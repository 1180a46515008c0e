import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from students.roster_file import MAX_BYTES, MAX_STUDENTS, read_roster
from vision.errors import InputError


@pytest.mark.parametrize(
    "text",
    [
        "Name,Consent\nZoë Ng,yes\nTom Berg,no\n",
        '\ufeff"NAME";"Consent?"\r\n"Zoë  Ng ";TRUE\r\n;\r\nTom Berg;FALSE\r\n',
        "sep=;\nYear 4 piano;;\n\nSurname;First name;Consent\nNg;Zoe\u0308;x\nBerg;Tom;\n",
        "Student\tFull name\tLast name\tConsent\r17\tZoë\xa0Ng\tNg\t1\r18\tTom Berg\tBerg\t0",
    ],
)
def test_a_list_is_read_however_it_was_saved(text):
    assert [(each.name, each.consent) for each in read_roster(text.encode()).new] == [
        ("Zoë Ng", True),
        ("Tom Berg", False),
    ]


def test_doubtful_rows_are_explained_and_never_count_as_consent():
    text = f"Name,Consent,Phone\nÉva,asked,1\n,yes,2\néva,yes,3\nben,yes,4\n{'x' * 81},yes,5"
    roster = read_roster(text.encode(), ["Ben"])
    assert [(each.name, each.consent, each.unclear_consent) for each in roster.new] == [
        ("Éva", False, "asked")
    ]
    assert [each.left_out for each in roster.entries[1:]] == [
        "No name",
        "The same name as line 2",
        "Already your student",
        "Longer than 80 letters",
    ]
    assert roster.unused_columns == ["phone"]


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"", "no column headed Name"),
        (b"Ada\nTom\n", "no column headed Name"),
        (b"Name\n", "nobody"),
        ("Name\nZoë".encode("cp1252"), "CSV UTF-8"),
        (b"PK\x03\x04", "workbook"),
        (b'Name\n"Ada\nTom', "line 2"),
        (b"Name\n" + b"Ada\n" * (MAX_STUDENTS + 1), "501 rows"),
        (b"Name\n" + b" " * MAX_BYTES, "1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_says_why(data, complaint):
    with pytest.raises(InputError, match=complaint):
        read_roster(data)


def test_the_preview_adds_nobody_and_confirming_twice_adds_them_once(cast):
    def send(data):
        return cast.franz.client.post(
            "/students/import/", {"file": SimpleUploadedFile("class.csv", data)}
        ).text

    assert "cannot be imported" in send(b"Age\n9")
    preview = send(b"Name,Consent\nAmara,yes\n<b>Tom,no\n")
    assert "Add 2 students" in preview and "&lt;b&gt;Tom" in preview
    assert not cast.franz.students.exists()
    for _ in range(2):
        cast.franz.client.post(
            "/students/import/", {"previewed": re.search('"previewed" value="(.*?)"', preview)[1]}
        )
    added = {student.name: student.consent_noted_by for student in cast.franz.students.all()}
    assert added == {"Amara": cast.franz, "<b>Tom": None}
