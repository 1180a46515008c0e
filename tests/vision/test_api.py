"""What `vision` offers a Python program beyond what the commands show of it."""

import numpy as np
import pytest

import vision
from vision.io.footage import read_video
from vision.simulate import behaviour
from vision.simulate.concert.performance import Performance
from vision.simulate.conducting.paths import Passage, perform

CAMERA = vision.Camera(8, 6, 10, 10, 4, 3, 0.001)
CONCERT = Performance(performers=1, duration_s=1, size=(160, 120))


def write_path(path, take):
    table = take.table()
    np.savetxt(path, np.c_[table.times_s, table.values], delimiter=",", header="time_s,x,y,z", comments="")
    return path


def test_every_public_name_exists():
    assert all(getattr(vision, name) for name in dir(vision))
    assert not hasattr(vision, "analyze")


def test_own_pictures_are_measured_as_a_video_s_are():
    stream = vision.Stream("movement", regions={"head": CONCERT.box("head_1")}, methods="track")
    for time_s, rgb in CONCERT.pictures():
        reading = stream.feed(vision.ColourFrame.of(time_s, rgb))
    assert reading.values["head_track_x"] == pytest.approx(CONCERT.path_px("head_1", time_s)[0, 0], abs=2)
    assert stream.finish().summary["frames"] == 25
    with pytest.raises(vision.CamitError, match="finished"):
        stream.feed(vision.ColourFrame.of(2, rgb))


def test_rows_may_come_in_one_array_that_is_filled_again():
    table, _ = behaviour.series(behaviour.script("ab", rounds=2), columns=2)
    whole, by_rows, row = vision.Stream("behaviour"), vision.Stream("behaviour"), np.empty((1, 2))
    whole.feed(table)
    for time_s, row[0] in zip(table.times_s, table.values, strict=True):
        by_rows.feed(vision.TableFrame(["C0", "C1"], [time_s], row))
    assert by_rows.finish().spans == whole.finish().spans != []


def test_damage_is_a_warning_that_names_the_file_and_progress_ends_at_one(tmp_path):
    CONCERT.write(path := tmp_path / "cut.mp4", sound=False)
    assert [each.time_s for each in read_video(str(path))] == pytest.approx(CONCERT.times_s)
    path.write_bytes(path.read_bytes()[:-500])
    shares = []
    with pytest.warns(UserWarning, match="cut.mp4: readable up to"):
        report = vision.analyse("movement", str(path), methods=["difference"], progress=shares.append)
    assert report.warnings[0].startswith("The recording is readable up to")
    assert shares == sorted(shares) and shares[0] < shares[-1] == 1


def test_a_trainer_keeps_its_other_recordings_when_one_fails(tmp_path):
    take, path = perform(0, [Passage(6, "5/4", 100)]), tmp_path / "five.csv"
    write_path(path, take)
    trainer = vision.Trainer("conducting")
    trainer.add(path, take.bars)
    with pytest.raises(vision.InputError, match="it has no labels") as caught:
        trainer.add(path)
    assert caught.value.__notes__ == [str(path)]
    trainer.save(model := str(tmp_path / "five.npz"))
    assert vision.analyse("conducting", path, model=model).summary["metre"] == "5/4"


def test_neither_results_nor_a_model_take_a_recording_s_place(tmp_path):
    take, path = perform(0, [Passage(6, "5/4", 100)]), tmp_path / "series.csv"
    recorded = write_path(path, take).read_bytes()
    with pytest.raises(vision.CamitError, match="choose another --out"):
        vision.analyse("conducting", path, out=tmp_path)
    trainer = vision.Trainer("conducting")
    trainer.add(path, take.bars)
    with pytest.raises(vision.CamitError, match="choose another name"):
        trainer.save(path)
    assert path.read_bytes() == recorded
    assert trainer.save(tmp_path / "model") == trainer.save(tmp_path / "model")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: vision.Stream("piano"), "choose from posture, conducting"),
        (lambda: vision.Stream("conducting", hands="left"), "no option 'hands': choose from hand, "),
        (lambda: vision.Stream("conducting", hand="Left"), "left or right"),
        (lambda: vision.Stream("behaviour", grain=9), "from -3 to 3"),
        (lambda: vision.Stream("movement", alpha=7), "alpha must be"),
        (lambda: vision.Stream("posture", model="missing.npz"), "missing.npz: "),
        (lambda: vision.analyse("posture", "take", masks=True), "need `out`"),
        (lambda: vision.Trainer("movement"), "nothing to train"),
    ],
)
def test_a_bad_option_is_named(call, words):
    with pytest.raises(vision.OptionError, match=words):
        call()


def rows(times_s, values, names="xy"):
    return vision.TableFrame(tuple(names), times_s, values)


@pytest.mark.parametrize(
    ("kind", "frames", "words"),
    [
        ("posture", [vision.DepthFrame(2, CAMERA, np.zeros((8, 6), np.uint16))], "camera's shape"),
        ("posture", [vision.DepthFrame(2, CAMERA, np.zeros((6, 8)))], "uint16"),
        ("posture", [vision.DepthFrame(np.nan, CAMERA, np.zeros((6, 8), np.uint16))], "outside the limit"),
        ("posture", [np.zeros((6, 8, 3), np.uint8)], "not ndarray"),
        ("posture", [rows([0], [[1, 2]])], "a table of numbers"),
        ("conducting", [rows([2, 3], [[1, 2]])], "a row for each time"),
        ("conducting", [rows([2], [[1, np.inf]])], "give NaN"),
        ("conducting", [rows([1], [[0, 0]]), rows([0.5, 2], [[1, 2], [1, 2]])], "backwards"),
        ("behaviour", [rows([0], [[1, 2]], "xX")], "the same name"),
        ("behaviour", [rows([0], [[1, 2]]), rows([1], [[2, 1]], "yx")], "columns change"),
        ("behaviour", [rows([0], [[1, 2]]), vision.ColourFrame(1, (8, 6))], "one kind of frame to another"),
    ],
)
def test_a_frame_that_cannot_be_is_refused(kind, frames, words):
    stream = vision.Stream(kind)
    with pytest.raises(vision.InputError, match=words):
        for frame in frames:
            stream.feed(frame)
