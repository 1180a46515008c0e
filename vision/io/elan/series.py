"""The three files beside an `.eaf` that make ELAN draw series: the numbers, their tracks, and the panels."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from itertools import cycle
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from vision.io.atomic import replacing
from vision.io.elan.xml import child, link_url, root, write_xml
from vision.io.tables.cells import plain_name
from vision.results import Value

# More would be too flat to read. The other tracks are a right click away.
_MAX_PANELS = 6
_COLOURS = ("0,114,178", "213,94,0", "0,158,115", "204,121,167", "230,159,0", "86,180,233")
_PROVIDER = "mpi.eudico.client.annotator.timeseries.csv.CSVServiceProvider"


def write_series(
    eaf_path: Path, series: Mapping[str, Sequence[Value] | NDArray], units: Mapping[str, str], header: Element
) -> list[Path]:
    """Write the files and link them from the `.eaf`'s header. There are none if no column has a number."""
    columns = {}
    for name, values in series.items():
        if isinstance(values, np.ndarray) or not any(isinstance(value, str) for value in values):
            column = np.asarray(values)
            if column.dtype.kind != "U" and np.isfinite(column := column.astype(np.float64)).any():
                columns[name] = column
    times_s = columns.pop("time_s", None)
    if times_s is None or not columns:
        return []
    # ELAN finds the last two by these endings.
    endings = ("_series.csv", "_tsconf.xml", ".pfsx")
    numbers, tracks, panels = (eaf_path.with_name(eaf_path.stem + ending) for ending in endings)
    _write_numbers(numbers, times_s, columns)
    write_xml(tracks, _tracks(numbers.name, columns, units))
    write_xml(panels, _panels(list(columns)[:_MAX_PANELS]))
    for path, kind in ((numbers, "text/plain"), (tracks, "text/xml")):
        links = {"LINK_URL": link_url(path.name), "RELATIVE_LINK_URL": f"./{path.name}"}
        child(header, "LINKED_FILE_DESCRIPTOR", MIME_TYPE=kind, **links)
    return [numbers, tracks, panels]


def _write_numbers(path: Path, times_s: NDArray, columns: Mapping[str, NDArray]) -> None:
    # ELAN reads a header as a sample unless it starts with #, a time with no point as milliseconds, and an
    # empty last cell as 0. Java knows "NaN" and not "nan".
    with replacing(path) as unfinished, unfinished.open("w", encoding="utf-8", newline="") as file:
        file.write(f"#time_s,{','.join(map(plain_name, columns))}\n")
        layout = "%.3f" + ",%.7g" * len(columns) + "\n"
        for row in np.column_stack([times_s, *columns.values()]):
            file.write((layout % tuple(row.tolist())).replace("nan", "NaN"))


def _tracks(numbers_name: str, columns: Mapping[str, NDArray], units: Mapping[str, str]) -> Element:
    document = Element("timeseries", date=datetime.now(UTC).isoformat(timespec="seconds"), version="1.0")
    # The address must equal the `.eaf`'s, or ELAN does not move it along when it finds the file.
    place = {"sample-type": "Discontinuous Rate", "source-url": link_url(numbers_name), "time-column": "0"}
    source = child(document, "tracksource", **place)
    child(source, "property", key="provider", value=_PROVIDER)
    for number, ((name, column), colour) in enumerate(zip(columns.items(), cycle(_COLOURS)), 1):
        track = child(source, "track", derivative="0", name=name)
        child(track, "property", key="detect-range", value="false")
        child(child(track, "sample-position"), "pos", col=str(number), row="0")
        child(track, "description", name)
        child(track, "units", units.get(name, ""))
        low, high = float(np.nanmin(column)), float(np.nanmax(column))
        child(track, "range", max=str(high if high > low else low + 1), min=str(low))
        child(track, "color", colour)
    return document


def _panels(names: Sequence[str]) -> Element:
    """ELAN draws only the tracks that the document's preferences put in a panel."""
    document = root("preferences", "Prefs_v1.1.xsd", version="1.1")
    child(child(document, "pref", key="TimeSeriesViewer.NumberOfPanels"), "Int", str(len(names)))
    for number, name in enumerate(names, 1):
        child(child(document, "prefList", key=f"TimeSeriesViewer.Panel-{number}"), "String", name)
    return document
