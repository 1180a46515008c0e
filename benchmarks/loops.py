"""Long inputs made of short ones, as simulating a frame costs more than analysing it."""

from pathlib import Path

import av
import numpy as np

from vision.simulate.conducting.paths import Passage, Style, perform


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


def one_bar(seed: int, beats: int, tempo_bpm: float, fps: int) -> tuple[np.ndarray, ...]:
    """Times, palms and shoulders from the middle of a steady performance, to be filmed round and round."""
    steady, frames = Style(scatter=0, unsteady_s=0, sway_m=0, noise_m=0), round(beats * 60 * fps / tempo_bpm)
    whole = perform(seed, [Passage(3, f"{beats}/4", tempo_bpm)], steady, fps)
    bar = whole.only(slice(fps + frames, fps + 2 * frames))
    return bar.times_s, bar.palms_m, bar.shoulders_m
