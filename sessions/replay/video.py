"""The job that makes a take's replay: clean video with its sound, on which the page draws."""

from collections.abc import Iterator
from pathlib import Path

from numpy.typing import NDArray

from sessions.footage.recordings import open_recording, readable_frames, shown_rows
from sessions.footage.sound import sound_of
from sessions.kinds import KINDS
from sessions.runs.claim import Claim
from sessions.runs.drafts import draft_file
from vision.frame import TableFrame
from vision.io.video.replay import write_video
from vision.io.video.writer import write_pictures


def make_replay(claim: Claim) -> None:
    take = claim.take
    with draft_file(take.folder / take.results_name, "replay", ".mp4") as path:
        _write_replay(claim, path)
        with claim.completing():
            take.set(replay_name=path.name)
            # Listed while the claim holds: a moment later, late sound may have begun another replay.
            outdated = set(path.parent.glob("*.mp4*")) - {path}
    for each in outdated:
        each.unlink(missing_ok=True)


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
