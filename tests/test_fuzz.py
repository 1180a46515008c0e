import io
import zipfile

import numpy as np
import pytest

from tests.fuzz import PARSERS, is_accepted, samples, zipped
from vision.errors import InputError


@pytest.mark.parametrize("parser", PARSERS)
def test_a_spoilt_file_gives_a_result_or_a_plain_error(parser):
    for sound in samples(parser):
        PARSERS[parser][2](sound)
    assert not all([is_accepted(parser, seed) for seed in range(40)])  # noqa: C419


def array(values):
    np.save(file := io.BytesIO(), values)
    return file.getvalue()


@pytest.mark.parametrize(
    ("parser", "entry", "spoil"),
    [
        ("posture_model", "mean", lambda data: data.replace(b"}", b" ", 1)),
        (
            "posture_model",
            "mean",
            lambda data: data.replace(b"'shape': (", b"'shape': (" + b"9" * 30, 1).replace(b" " * 30, b"", 1),
        ),
        ("posture_model", "labels", lambda _: array(["", "low_wrists"])),
        ("behaviour_model", "version", lambda _: array(np.zeros((), "i4,i4"))),
        (
            "conducting_model",
            "beat_steps",
            lambda data: array(
                np.load(io.BytesIO(data))[:, [2, 1, 0, *range(3, np.load(io.BytesIO(data)).shape[1])]]
            ),
        ),
    ],
    ids=["an open bracket", "a vast shape", "an empty label", "a record for a version", "beats out of order"],
)
def test_what_fuzzing_found_is_refused(parser, entry, spoil):
    with zipfile.ZipFile(io.BytesIO(samples(parser)[0])) as sound:
        entries = {name: sound.read(name) for name in sound.namelist()}
    with pytest.raises(InputError, match="damaged"):
        PARSERS[parser][2](zipped(entries | {f"{entry}.npy": spoil(entries[f"{entry}.npy"])}))
