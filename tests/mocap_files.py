"""Motion capture files as the systems write them, from paths of shape (markers, frames, 3) in millimetres."""

import io
import warnings

import c3d
import numpy as np


def _rows(paths, missing):
    return [[missing if np.isnan(v) else f"{v:.3f}" for v in row.ravel()] for row in paths.swapaxes(0, 1)]


def _text(rows, separator):
    return "".join(separator.join(map(str, row)) + "\r\n" for row in rows).encode()


def _spaced(names):
    return [cell for name in names for cell in (name, "", "")]


def qualisys(names, paths, rate_hz, first=1, header=True, clock=True):
    rows = [["NO_OF_FRAMES", paths.shape[1]], ["FREQUENCY", rate_hz], ["DESCRIPTION", '"unclosed']]
    rows += [["DATA_INCLUDED", "3D"], ["MARKER_NAMES", *names]]
    rows += [["Frame", "Time"] * clock + [f"{name} {axis}" for name in names for axis in "XYZ"]] * header
    for frame, row in enumerate(_rows(paths, "0.000"), first):
        rows.append([frame, (frame - 1) / rate_hz] * clock + row)
    return _text(rows, "\t")


def vicon(names, paths, rate_hz, first=1):
    plates = [
        ["Devices"],
        [1000],
        ["", "", "Plate"],
        ["Frame", "Sub Frame", "Fx"],
        ["", "", "N"],
        [1, 0, 5],
        [],
    ]
    rows = [["Trajectories"], [rate_hz], ["", "", *_spaced(names)]]
    rows += [["Frame", "Sub Frame", *"XYZ" * len(names)], ["", "", *["mm"] * 3 * len(names)]]
    rows += [[frame, 0, *row] for frame, row in enumerate(_rows(paths, ""), first)]
    return _text([*plates, *rows, [], *plates], ",")


def trc(names, paths, rate_hz, first=1):
    rows = [["PathFileType", 4, "(X/Y/Z)", "a.trc"], ["DataRate", "NumFrames", "NumMarkers", "Units"]]
    rows += [[rate_hz, paths.shape[1], len(names), "cm"], ["Frame#", "Time", *_spaced(names)]]
    rows += [["", "", *(f"{axis}{n + 1}" for n in range(len(names)) for axis in "XYZ")], []]
    rows += [[frame, (frame - 1) / rate_hz, *row] for frame, row in enumerate(_rows(paths / 10, ""), first)]
    return _text(rows, "\t")


def plain(names, paths, rate_hz, first=1):
    rows = [["Time (ms)", *(f"{name} {axis} (mm)" for name in names for axis in "XYZ")]]
    rows += [[(frame - 1) * 1000 / rate_hz, *row] for frame, row in enumerate(_rows(paths, "NaN"), first)]
    return _text(rows, ";")


def binary(names, paths, rate_hz, first=1):
    writer, file = c3d.Writer(point_rate=rate_hz, point_units="mm  "), io.BytesIO()
    for frame in paths.swapaxes(0, 1):
        points = np.column_stack([np.nan_to_num(frame), np.where(np.isnan(frame[:, :2]), -1, 0)])
        writer.add_frames([(points.astype(np.float32), np.empty((0, 0)))])
    writer.set_point_labels(names)
    writer.set_start_frame(first)
    with warnings.catch_warnings(action="ignore"):
        writer.write(file)
    return file.getvalue()
