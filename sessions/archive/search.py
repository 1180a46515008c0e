"""Finding collections and videos by their words."""

import unicodedata
from typing import TypeVar

from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)


def matching(rows: QuerySet[Row], wanted: str, fields: list[str]) -> QuerySet[Row]:
    """Those in whose fields every word is found, whatever its case and accents: "raga" finds "Rāga".

    Compared here, as SQLite folds only ASCII, and one person's shelf is thousands of rows at most.
    """
    if not (words := _folded(wanted).split()):
        return rows
    texts = ((key, _folded(" ".join(cells))) for key, *cells in rows.values_list("pk", *fields))
    return rows.filter(pk__in=[key for key, text in texts if all(word in text for word in words)])


def _folded(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
