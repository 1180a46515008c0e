"""A class list, as a spreadsheet saves it."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from students.models import NAME_LENGTH
from vision.errors import InputError
from vision.io.tables.cells import NoSuchColumn, Table, parse_table

MAX_BYTES = 2**20
MAX_STUDENTS = 500

_FIRST_NAMES = ("first_name", "firstname", "given_name", "forename")
_WHOLE_NAMES = ("full_name", "student_name", "pupil_name")
_ANY_NAMES = ("name", "student", "pupil")
_LAST_NAMES = ("last_name", "lastname", "family_name", "surname")
_CONSENTS = ("consent", "consent_given", "consented")
_YES = {"yes", "y", "true", "1", "x", "✓", "✔"}
_NO = {"", "no", "n", "false", "0", "-"}


@dataclass(frozen=True)
class Entry:
    line: int
    name: str
    consent: bool
    left_out: str
    """Why this row adds nobody, or else empty."""
    unclear_consent: str
    """What stood where yes or no should have. It counts as no."""


@dataclass(frozen=True)
class Roster:
    entries: list[Entry]
    unused_columns: list[str]

    @property
    def new(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.left_out]


def read_roster(data: bytes, known_names: Iterable[str] = ()) -> Roster:
    """InputError if the file as a whole cannot be used."""
    if len(data) > MAX_BYTES:
        raise InputError(f"it is over the limit of {MAX_BYTES >> 20} MB for a class list")
    if data.startswith(b"PK\x03\x04"):
        raise InputError('it is a workbook: save it as "CSV UTF-8"')
    table, name_columns = _table_with_names(data)
    if not table.rows:
        raise InputError("there is nobody under its header")
    if len(table.rows) > MAX_STUDENTS:
        raise InputError(f"it has {len(table.rows)} rows, and {MAX_STUDENTS} can be imported at a time")
    consent_columns = [column for column in _CONSENTS if column in table.columns][:1]
    taken = {_tidy(name).casefold(): "Already your student" for name in known_names}
    entries = []
    for row in table.rows:
        name = _tidy(" ".join(table.text(row, column) for column in name_columns))
        if not name:
            left_out = "No name"
        elif len(name) > NAME_LENGTH:
            left_out = f"Longer than {NAME_LENGTH} letters"
        else:
            left_out = taken.get(name.casefold(), "")
            taken.setdefault(name.casefold(), f"The same name as line {row.line}")
        said = "".join(table.text(row, column) for column in consent_columns)
        unclear = "" if said.casefold() in _YES | _NO else said
        entries.append(Entry(row.line, name, said.casefold() in _YES, left_out, unclear))
    used = ["", *name_columns, *consent_columns]
    return Roster(entries, [column.replace("_", " ") for column in table.columns if column not in used])


def _table_with_names(data: bytes) -> tuple[Table, list[str]]:
    for column in (*_WHOLE_NAMES, *_FIRST_NAMES, *_ANY_NAMES):
        with suppress(NoSuchColumn):
            table = parse_table(data, [column])
            last = [] if column in _WHOLE_NAMES else [name for name in _LAST_NAMES if name in table.columns]
            return table, [column, *last[:1]]
    raise InputError("it has no column headed Name, or First name and Last name")


def _tidy(name: str) -> str:
    """One spelling for what looks the same: Macs save accents apart from their letters."""
    words = unicodedata.normalize("NFC", name).split()
    return "".join(letter for letter in " ".join(words) if unicodedata.category(letter) != "Cc")
