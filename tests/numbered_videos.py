"""Small videos in awkward forms, each of whose frames shows its own number."""

from fractions import Fraction

import av
import numpy as np

WIDTH, HEIGHT, BITS = 128, 96, 8
STEADY_MS = [40 * index for index in range(30)]
UNSTEADY_MS = np.cumsum([0, *np.random.default_rng(5).choice([17, 33, 40, 250], 29)]).tolist()


def numbered(number):
    """Stripes for the bits along the top, and below them a white square on the left only."""
    rgb = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
    rgb[: HEIGHT // 3] = np.repeat([255 * (number >> bit & 1) for bit in range(BITS)], WIDTH // BITS)[:, None]
    rgb[HEIGHT // 2 :, : WIDTH // 4] = 255
    return rgb


def write_numbered(
    path, times_ms=STEADY_MS, codec="libx264", turn_deg=0, mirrored=False, aspect=1, sound=None, **options
):
    """`sound` is a codec's name. It starts at time 0, and is silent but for a beep as frame 10 is shown."""
    tick = Fraction(1, 1000)
    with av.open(str(path), "w", options=options.pop("container", {})) as container:
        stream = container.add_stream(codec, rate=25, options={"g": "8", **options})
        stream.width, stream.height, stream.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        stream.codec_context.sample_aspect_ratio = Fraction(aspect)
        if codec != "mpeg2video":
            stream.time_base = stream.codec_context.time_base = tick
        if turn_deg or mirrored:
            stream.set_display_rotation(turn_deg, hflip=mirrored)
        voice = sound and container.add_stream(sound, rate=48000, layout="mono")
        for number, time_ms in enumerate(times_ms):
            frame = av.VideoFrame.from_ndarray(numbered(number), format="rgb24")
            frame.pts, frame.time_base = time_ms, tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
        if voice:
            times_s = np.arange(48 * times_ms[-1]) / 48000
            beep = np.sin(2 * np.pi * 880 * times_s) * (np.abs(times_s - times_ms[10] / 1000 - 0.05) < 0.05)
            samples = av.AudioFrame.from_ndarray(0.5 * beep[None].astype(np.float32), "fltp", "mono")
            samples.sample_rate, samples.pts, samples.time_base = 48000, 0, Fraction(1, 48000)
            container.mux([*voice.encode(samples), *voice.encode()])
    return path


LATE_MS = [700 + time_ms for time_ms in STEADY_MS]
FORMS = {
    "plain.mp4": {"sound": "aac"},
    "variable.mp4": {"times_ms": UNSTEADY_MS, "bf": "0"},
    "variable-reordered.mp4": {"times_ms": UNSTEADY_MS, "x264-params": "b-adapt=0:scenecut=0"},
    "variable.webm": {"times_ms": UNSTEADY_MS, "codec": "libvpx", "sound": "libopus"},
    "plain.webm": {"codec": "libvpx", "sound": "libopus"},
    "turned.mov": {"turn_deg": 90},
    "mirrored.mp4": {"mirrored": True},
    "anamorphic.mp4": {"aspect": Fraction(16, 11)},
    "anamorphic.mpg": {"codec": "mpeg2video", "aspect": Fraction(4, 3), "sound": "mp2"},
    "late.mp4": {"times_ms": LATE_MS, "sound": "aac"},
    "late-turned.mp4": {"times_ms": LATE_MS, "turn_deg": -90},
    "late.ts": {"times_ms": LATE_MS, "sound": "ac3"},
    "trimmed.mp4": {"times_ms": [time_ms - 120 for time_ms in STEADY_MS]},
    "reordered.mkv": {"times_ms": UNSTEADY_MS, "x264-params": "b-adapt=0:scenecut=0"},
    "open-groups.mp4": {"x264-params": "b-adapt=0:scenecut=0:open-gop=1"},
    "fragments.mp4": {"container": {"movflags": "frag_keyframe+empty_moov"}},
}
