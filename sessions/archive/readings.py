"""A video's frames as the player reads them: like a lesson's readings, ten seconds at a time."""

from typing import Any

from sessions.archive.models import Video
from sessions.archive.results import boxes_of, frames_of, series_of
from sessions.archive.stored import listed
from sessions.scoring.readings import CHUNK_S


def chunk_of(video: Video, index: int) -> list[dict[str, Any]]:
    """A line for every frame, whether it was measured or not."""
    frames = frames_of(video)
    rows = frames.rows(index * CHUNK_S, (index + 1) * CHUNK_S)
    # A frame may be on show for longer than a chunk lasts.
    rows = slice(min(rows.start, rows.stop - 1), rows.stop)
    size = [video.width, video.height]
    lines = [
        {"time_s": time_s, "frame": frame, "size": size, "turn": 0, "values": {}, "boxes": []}
        for frame, time_s in enumerate(frames.times_s[rows].tolist(), rows.start)
    ]
    if video.take.results_name:
        series, boxes = series_of(video), boxes_of(video)
        near = series.rows(lines[0]["time_s"] - 1, lines[-1]["time_s"] + 1)
        columns = {name: listed(column[near], 4) for name, column in series.columns.items()}
        for line in lines:
            if (row := series.row_of(line["time_s"])) is not None:
                line["values"] = {name: column[row - near.start] for name, column in columns.items()}
                line["boxes"] = boxes.at(row)
    return lines
