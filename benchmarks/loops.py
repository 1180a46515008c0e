"""Long inputs made of short ones, as simulating a frame costs more than analysing it."""

from pathlib import Path

import av


def loop_video(clip: Path, clip_s: float, path: Path, times: int) -> None:
    """Write `clip` so many times over, sound and all, without encoding it again."""
    options = {"movflags": "+faststart"} if path.suffix == ".mp4" else {}
    with av.open(str(path), "w", options=options) as long:
        with av.open(str(clip)) as first:
            streams = [long.add_stream_from_template(stream) for stream in first.streams]
        for turn in range(times):
            with av.open(str(clip)) as again:
                for packet in again.demux():
                    length = round(clip_s / packet.time_base)
                    if packet.size and 0 <= packet.pts <= length - (packet.duration or 0):
                        packet.pts = packet.dts = packet.pts + turn * length
                        packet.stream = streams[packet.stream.index]
                        long.mux(packet)
