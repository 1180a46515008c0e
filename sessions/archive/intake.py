"""Reading a new video through: its frames' times, its sound, a poster, and a copy if a browser needs one."""

import shutil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sessions.archive import runs
from sessions.archive.models import COPY_NAME, Video
from sessions.archive.stored import SAME_S, Series
from sessions.footage.importing import naming_the_file
from sessions.models import Run, Take
from sessions.runs.claim import Claim
from sessions.runs.drafts import draft_folder
from vision.io.video.playable import COPY_SIDE_PX, make_playable
from vision.io.video.reader import VideoReader
from vision.movement import api as movement

POSTER_NAME = "poster.jpg"
_POSTER_PX = 320
_LONE_FRAME_S = 0.04
_READING_SHARE = 0.95


def take_in(claim: Claim) -> None:
    take, video = claim.take, claim.take.video
    with draft_folder(take.folder, "intake") as folder, naming_the_file(take.upload_name):
        found = make_playable(
            take.upload_path, folder / COPY_NAME, lambda done: claim.report(_READING_SHARE * done)
        )
        playable = folder / COPY_NAME if found.copy_reason else take.upload_path
        times_s = np.array(found.times_s)
        Series.write(folder, "frames", times_s, {})
        sound_times_s, loudness = movement.envelope(playable)
        Series.write(folder, "sound", sound_times_s, {"loudness": loudness})
        # Concerts begin with black and titles.
        poster = Image.fromarray(picture_at(playable, times_s[len(times_s) // 10]))
        poster.thumbnail((_POSTER_PX, _POSTER_PX))
        poster.save(folder / POSTER_NAME)
        last_s = np.median(np.diff(times_s)) if len(times_s) > 1 else _LONE_FRAME_S
        with claim.completing():
            Video.objects.filter(pk=take.pk).update(
                intake_name=folder.name,
                width=found.size[0],
                height=found.size[1],
                frame_count=len(times_s),
                has_sound=bool(len(loudness)),
                copy_reason=found.copy_reason,
            )
            take.set(
                state=Take.State.UNFINISHED,
                duration_s=float(times_s[-1] + last_s),
                recording_warnings=[f"the video is {found.damage}"] if found.damage else [],
            )
            runs.start_step(video, Run.Job.MEASURE if video.regions else Run.Job.PROPOSE)
    for abandoned in set(take.folder.glob("intake-*")) - {folder}:
        shutil.rmtree(abandoned, ignore_errors=True)


def picture_at(playable: Path, frame_time_s: float) -> NDArray[np.uint8]:
    """RGB, perhaps smaller than the video."""
    earliest_s = max(frame_time_s - SAME_S, 0)
    pictures = VideoReader(playable, earliest_s)
    return next(each for each in pictures if each.time_s >= earliest_s).rgb(COPY_SIDE_PX)
