"""The job that makes a take's replay: clean video with its sound, on which the page draws."""

import secrets
from collections.abc import Iterator
from pathlib import Path

from numpy.typing import NDArray

from sessions.footage.recordings import open_recording, readable_frames, shown_rows
from sessions.footage.sound import sound_of
from sessions.kinds import KINDS
from sessions.runs.claim import Claim
from vision.frame import TableFrame
from vision.io.video.replay import write_video
from vision.io.video.writer import write_pictures


def make_replay(claim: Claim) -> None:
    take = claim.take
    path = take.folder / take.results_name / f"replay-{secrets.token_hex(6)}.mp4"
    try:
        _write_replay(claim, path)
        with claim.completing():
            take.set(replay_name=path.name)
    except Exception:
        path.unlink(missing_ok=True)
        raise
    for unfinished in set(path.parent.glob("*.mp4*")) - {path}:
        unfinished.unlink()


def _write_replay(claim: Claim, path: Path) -> None:
    take, draw = claim.take, KINDS[claim.take.kind].draw_table
    if not (take.is_table and draw):
        return write_video(readable_frames(open_recording(take), claim.report, []), path, sound_of(take))

    def pictures(table: TableFrame) -> Iterator[tuple[float, NDArray]]:
        for time_s, rgb in zip(table.times_s.tolist(), draw(table), strict=True):
            claim.report(time_s / (take.duration_s or 1))
            yield time_s, rgb

    [table] = (shown_rows(each) for each in open_recording(take) if isinstance(each, TableFrame))
    write_pictures(pictures(table), path)
