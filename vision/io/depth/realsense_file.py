"""RealSense recordings, `.bag` and `.db3`, played through the SDK.

The SDK's pipeline repeats frames, and loses the first ones of whichever stream starts second. So depth and
colour are each played from a device of their own, and are paired here by their timestamps.
"""

import atexit
import os
import threading
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from vision.errors import InputError
from vision.frame import DepthFrame
from vision.io.depth.realsense import Capture, Converter, find_streams, load_sdk
from vision.io.depth.salvage import is_damaged_bag, salvage
from vision.io.source import Source

_POLL_MS = 20
_PATIENCE_S = 30
_MAX_COLOUR_LAG_S = 0.25
_READ_AHEAD = 8
_UNREADABLE = "it is not a RealSense recording, or is too damaged to read"


class RealSenseSource(Source):
    def __init__(self, path: Path, colour: bool) -> None:
        super().__init__()
        self._path, self._colour = path, colour

    def _frames(self) -> Generator[DepthFrame, None, None]:
        if self._path.suffix == ".DB3":
            raise InputError("the RealSense library reads it only if its name ends in lower-case .db3")
        try:
            player = self._player_if_whole()
            yield from self._play(player) if player else self._salvaged_frames()
        except (RuntimeError, ValueError) as error:
            raise InputError(_UNREADABLE) from error

    def _player_if_whole(self) -> "_Player | None":
        # At a damaged chunk the SDK ends as if all were well, or hangs.
        if self._path.suffix.lower() == ".bag" and is_damaged_bag(self._path):
            return None
        try:
            return _Player(self._path)
        except (RuntimeError, ValueError):
            return None

    def _salvaged_frames(self) -> Generator[DepthFrame, None, None]:
        with TemporaryDirectory(prefix="camit-", ignore_cleanup_errors=True) as folder:
            mended = Path(folder, f"mended{self._path.suffix.lower()}")
            salvage(self._path, mended)
            yield from self._play(_Player(mended))
        raise InputError("the file is cut short or damaged")

    def _play(self, player: "_Player") -> Generator[DepthFrame, None, None]:
        if not (depth_streams := find_streams(player.device, "depth")):
            raise InputError("the recording has no depth stream")
        sensor, profile = depth_streams[0]
        colour_streams = find_streams(player.device, "color") if self._colour else []
        unit_m = sensor.get_option(load_sdk().option.depth_units)
        converter = Converter(profile, unit_m, colour_streams[0][1] if colour_streams else None)
        count = 0
        with ExitStack() as stack:
            depths = stack.enter_context(closing(player.captures("depth")))
            colours: Iterator[Capture] = iter(())
            if colour_streams:
                colours = stack.enter_context(closing(_Player(player.path).captures("color")))
            for depth, colour in _paired(depths, colours):
                self.progress = max(self.progress, player.progress())
                if frame := converter.frame(depth, colour):
                    count += 1
                    yield frame
        # The SDK ends at a damaged picture as quietly as at the end. Its position is vague by the frames
        # that it queues, and is back at 0 before we look if the file is very short.
        read_s = self.progress * player.duration_s
        unread_s = player.duration_s - read_s
        if read_s and unread_s > 1 + _READ_AHEAD * read_s / count:
            self._warn(
                f"Depth stops about {unread_s:.0f} s before the end of the file, which may be damaged."
            )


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
        self.path = path
        self._rs = load_sdk()
        self._context = self._rs.context()
        self.device = self._context.load_device(os.fspath(path))
        self.duration_s = self.device.get_duration().total_seconds()

    def progress(self) -> float:
        return min(self.device.get_position() / 1e9 / self.duration_s, 1.0) if self.duration_s else 0.0

    def captures(self, kind: str) -> Generator[Capture, None, None]:
        sensor, profile = find_streams(self.device, kind)[0]
        queue = self._rs.frame_queue(2)
        # Out of real time, the SDK waits for room in the queue where it would otherwise drop frames.
        self.device.set_real_time(False)
        # Unless paused, it may read the first frame before the sensor is ready to pass it on.
        self.device.pause()
        sensor.open(profile)
        # By keyword, or the SDK takes the queue for a Python callback and waits in it holding the GIL.
        sensor.start(queue=queue)
        # Resuming and stopping both wait for the SDK's reader, which may be waiting for room in the queue.
        resumed, unwanted = threading.Event(), threading.Event()

        def control() -> None:
            self.device.resume()
            resumed.set()
            unwanted.wait()
            sensor.stop()
            sensor.close()

        def stop() -> None:
            unwanted.set()
            while controller.is_alive():
                queue.try_wait_for_frame(1)

        controller = threading.Thread(target=control, daemon=True)
        controller.start()
        # A generator that nobody closed is closed after threads have died, too late to stop the SDK.
        atexit.register(stop)
        try:
            waited_s = 0.0
            while waited_s < _PATIENCE_S:
                # Asked before the queue, so that a last frame cannot arrive unseen between the two.
                ended = resumed.is_set() and self.device.current_status().name == "stopped"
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
            stop()
            atexit.unregister(stop)
