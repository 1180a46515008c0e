"""Every region and method, in one pass over the frames."""

import math
from array import array
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import cv2

from vision.errors import InputError
from vision.frame import ColourFrame, Frame
from vision.movement.meters.difference import Background
from vision.movement.meters.meter import Meter
from vision.movement.motiongrams import Motiongrams
from vision.movement.options import Options
from vision.movement.picture import Picture, picture_at
from vision.movement.regions import SAME_MOMENT_S, WHOLE_PICTURE, Box, Region
from vision.movement.report import STORED_AS, Log, report
from vision.movement.scene.events import Event, Scene
from vision.results import Reading, Report, Value


class MovementAnalyser:
    def __init__(self, regions: Sequence[Region], options: Options, video: Path | None, threads: int) -> None:
        self._regions, self._options, self._video = regions, options, video
        # On pictures this small, OpenCV's own threads spend more time waking than working.
        cv2.setNumThreads(1)
        # Differencing alone is too quick to be worth handing over.
        shared = threads > 1 and len(regions) > 1 and options.methods != ("difference",)
        self._pool = ThreadPoolExecutor(threads) if shared else None
        self._picture: Picture | None = None
        self._background: Background | None = None

    def feed(self, frame: Frame) -> Reading:
        time_s, options = frame.time_s, self._options
        if not options.start_s - SAME_MOMENT_S <= time_s <= (options.end_s or math.inf) + SAME_MOMENT_S:
            return Reading(time_s, {})
        picture = Picture.of(frame, self._picture)
        if self._picture is None:
            self._begin(time_s, picture)
        else:
            self._scene.see(time_s, picture)
        self._picture, scene = picture, self._scene
        if "difference" in options.methods:
            if self._background and scene.event == Event.NONE:
                self._background.update(picture, scene.step, scene.camera.gain)
            elif scene.event != Event.REPEAT:
                self._background = Background(picture, options.alpha, options.threshold)
        performed = scene.event == Event.NONE and not scene.camera.moving
        profile = scene.profile if performed else None
        self._motiongrams.add(time_s, profile)

        measured = (self._pool.map if self._pool else map)(
            lambda meter: meter.measure(time_s, picture, scene, self._background), self._meters
        )
        zoom, shift = scene.camera.view
        row = [*(value for values in measured for value in values), shift.real, shift.imag, zoom]
        self._log.rows.extend(row)
        stored_as = frame.stored_as if isinstance(frame, ColourFrame) else ()
        stored = sum(1 << STORED_AS.index(way) for way in stored_as)
        self._log.frames.extend((time_s, scene.event, scene.change, scene.changed_share, scene.local, stored))
        self._log.sights.extend(meter.sight for meter in self._meters)
        values: dict[str, Value] = {
            name: None if value != value else value for name, value in zip(self._log.names, row, strict=True)
        }
        marks = [mark for meter in self._meters for mark in meter.marks]
        return Reading(time_s, values, marks, profile=profile)

    def finish(self) -> Report:
        if self._pool:
            self._pool.shutdown()
        if self._picture is None:
            raise InputError("it has no frame in the time range")
        return report(self._log, self._meters, self._options, self._picture.size, self._motiongrams)

    def _begin(self, time_s: float, picture: Picture) -> None:
        methods, (height, width) = self._options.methods, picture.thumbnail.shape
        whole = Region(WHOLE_PICTURE, {time_s: Box(0, 0, *(max(side, 4) for side in picture.size))})

        # Regions are mostly drawn on the same few frames.
        @cache
        def drawn_on(at_s: float) -> Picture | None:
            # A box at the start of the range is on its first frame, though a cut may lie just between them.
            if self._options.start_s <= at_s <= time_s:
                return picture
            return picture_at(self._video, at_s, picture) if self._video else None

        self._meters = [Meter(each, methods, time_s, picture, drawn_on) for each in self._regions or [whole]]
        self._scene = Scene(time_s, picture)
        self._motiongrams = Motiongrams(time_s, width, height)
        names = [name for meter in self._meters for name in meter.names]
        names += ["camera_x", "camera_y", "camera_zoom"]
        self._log = Log(names, array("d"), array("d"), array("b"), self._scene.dissolves_s)
