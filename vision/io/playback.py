"""RealSense recordings, `.bag` and `.db3`, played through the SDK.

The SDK's pipeline repeats frames, and loses the first ones of whichever stream starts second. So depth and
colour are each played from a device of their own, and are paired here by their timestamps.
"""

import threading
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from vision.errors import InputError
from vision.frame import Frame
from vision.io.realsense import Capture, Converter, find_streams, load_sdk, sdk_message
from vision.io.source import Source

_POLL_MS = 20
_PATIENCE_S = 30
_MAX_COLOUR_LAG_S = 0.25


class PlaybackSource(Source):
    def __init__(self, path: Path, colour: bool) -> None:
        super().__init__()
        self._path, self._colour = path, colour

    def _frames(self) -> Generator[Frame, None, None]:
        try:
            player = _Player(self._path)
            if not (depth_streams := find_streams(player.device, "depth")):
                raise InputError("the recording has no depth stream")
            sensor, profile = depth_streams[0]
            colour_streams = find_streams(player.device, "color") if self._colour else []
            unit_m = sensor.get_option(load_sdk().option.depth_units)
            converter = Converter(profile, unit_m, colour_streams[0][1] if colour_streams else None)
            with ExitStack() as stack:
                depths = stack.enter_context(closing(player.captures("depth")))
                colours: Iterator[Capture] = iter(())
                if colour_streams:
                    colours = stack.enter_context(closing(_Player(self._path).captures("color")))
                for depth, colour in _paired(depths, colours):
                    self.progress = max(self.progress, player.progress())
                    if frame := converter.frame(depth, colour):
                        yield frame
        except (RuntimeError, ValueError) as error:
            raise InputError(
                f"it is cut short, damaged or not a RealSense recording ({sdk_message(error)})"
            ) from error


def _paired(
    depths: Iterator[Capture], colours: Iterator[Capture]
) -> Iterator[tuple[Capture, Capture | None]]:
    """Each depth picture with the colour picture nearest in time, if one is near."""
    current, following = next(colours, None), next(colours, None)
    for depth in depths:
        while current and following and current.stamp_s + following.stamp_s <= 2 * depth.stamp_s:
            current, following = following, next(colours, None)
        yield depth, current if current and abs(current.stamp_s - depth.stamp_s) < _MAX_COLOUR_LAG_S else None


class _Player:
    """A recording opened in order to play one of its streams, once."""

    def __init__(self, path: Path) -> None:
        self._rs = load_sdk()
        self._context = self._rs.context()
        self.device = self._context.load_device(str(path))
        self._duration_s = self.device.get_duration().total_seconds()

    def progress(self) -> float:
        return min(self.device.get_position() / 1e9 / self._duration_s, 1.0) if self._duration_s else 0.0

    def captures(self, kind: str) -> Generator[Capture, None, None]:
        sensor, profile = find_streams(self.device, kind)[0]
        queue = self._rs.frame_queue(2)
        # Out of real time, the SDK waits for room in the queue where it would otherwise drop frames.
        self.device.set_real_time(False)
        # Unless paused, it may read the first frame before the sensor is ready to pass it on.
        self.device.pause()
        sensor.open(profile)
        sensor.start(queue)
        try:
            self.device.resume()
            waited_s = 0.0
            while waited_s < _PATIENCE_S:
                # Asked before the queue, so that a last frame cannot arrive unseen between the two.
                ended = self.device.current_status() == self._rs.playback_status.stopped
                arrived, frame = queue.try_wait_for_frame(_POLL_MS)
                if arrived:
                    waited_s = 0.0
                    yield Capture.of(frame)
                elif ended:
                    return
                else:
                    waited_s += _POLL_MS / 1000
            raise InputError("the RealSense library gives no more frames")
        finally:
            _stop(sensor, queue)


def _stop(sensor: Any, queue: Any) -> None:
    # Stopping waits for the SDK's reader, which may itself be waiting for room in the queue.
    stopper = threading.Thread(target=sensor.stop)
    stopper.start()
    while stopper.is_alive():
        queue.try_wait_for_frame(1)
    sensor.close()
