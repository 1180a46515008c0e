"""Sound with a known answer: silence with one beep."""

import io

import av
import numpy as np


def beep_file(at_s, length_s, form="webm", codec="libopus", rate_hz=48_000, pictures_from_s=None):
    """Stereo, as a microphone or a phone might save it, perhaps with ten grey pictures a second."""
    times_s = np.arange(round(length_s * rate_hz)) / rate_hz
    wave = (0.5 * np.sin(2 * np.pi * 880 * times_s) * (times_s >= at_s) * (times_s < at_s + 0.1)).astype("f4")
    with av.open(file := io.BytesIO(), "w", format=form) as container:
        sound = container.add_stream(codec, rate=rate_hz)
        if pictures_from_s is not None:
            video = container.add_stream("libx264", rate=10, width=64, height=48)
            for index in range(round(pictures_from_s * 10), round(length_s * 10)):
                picture = av.VideoFrame.from_ndarray(np.full((48, 64, 3), 120, np.uint8), format="rgb24")
                picture.pts = index
                container.mux(video.encode(picture))
            container.mux(video.encode())
        frame = av.AudioFrame.from_ndarray(np.stack([wave, wave]), format="fltp", layout="stereo")
        frame.sample_rate, frame.pts = rate_hz, 0
        container.mux([*sound.encode(frame), *sound.encode()])
    return file.getvalue()


def beeps_s(video):
    """When each beep starts in the AAC track of these bytes."""
    with av.open(io.BytesIO(video)) as container:
        assert container.streams.audio[0].codec_context.name == "aac"
        loud_s = np.concatenate(
            [
                frame.time + np.flatnonzero(abs(frame.to_ndarray()[0]) > 0.2) / frame.sample_rate
                for frame in container.decode(audio=0)
            ]
        )
    return loud_s[np.diff(loud_s, prepend=-1) > 0.2].tolist()
