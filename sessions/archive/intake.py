"""Reading a new video through: its frames' times, its sound, a poster, and a copy if a browser needs one."""

import secrets
import shutil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sessions.archive import runs
from sessions.archive.models import COPY_NAME, Video
from sessions.archive.stored import SAME_S, Series
from sessions.models import Run, Take
from sessions.runs.claim import Claim
from vision.errors import InputError
from vision.io.video.playable import COPY_SIDE_PX, make_playable
from vision.io.video.reader import VideoReader
from vision.movement import api as movement

POSTER_NAME = "poster.jpg"
_POSTER_PX = 320
_LONE_FRAME_S = 0.04
_READING_SHARE = 0.95


def take_in(claim: Claim) -> None:
    take, video = claim.take, claim.take.video
    folder = take.folder / f"intake-{secrets.token_hex(6)}"
    folder.mkdir()
    try:
        found = make_playable(
            take.upload_path, folder / COPY_NAME, lambda done: claim.report(_READING_SHARE * done)
        )
        playable, times_s = (
            folder / COPY_NAME if found.copy_reason else take.upload_path,
            np.array(found.times_s),
        )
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
    except Exception as error:
        shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, InputError):
            raise InputError(f"“{take.upload_name}” cannot be read: {error}") from error
        raise
    for abandoned in set(take.folder.glob("intake-*")) - {folder}:
        shutil.rmtree(abandoned, ignore_errors=True)


def frames_of(video: Video) -> Series:
    return Series(video.intake_folder, "frames")


def picture_at(playable: Path, frame_time_s: float) -> NDArray[np.uint8]:
    """RGB, perhaps smaller than the video."""
    earliest_s = max(frame_time_s - SAME_S, 0)
    pictures = VideoReader(playable, earliest_s)
    return next(each for each in pictures if each.time_s >= earliest_s).rgb(COPY_SIDE_PX)
