import json
import math
from dataclasses import replace

from sessions.scoring.readings import Describer, ReadingsWriter, chunk_path
from vision.frame import Surface
from vision.results import Reading


def turns(frame, facings_deg):
    """Facings are clockwise from the top of the picture."""
    describer = Describer()
    for facing in map(math.radians, facings_deg):
        surface = Surface((0, 0, -1), (math.sin(facing), -math.cos(facing), 0), 700)
        yield json.loads(describer.describe(replace(frame, surface=surface), Reading(0, {})))["turn"]


def test_the_view_is_turned_so_that_the_player_faces_up(lesson):
    assert list(turns(lesson[0], [0, 90, 180, 270])) == [0, 3, 2, 1]


def test_a_camera_at_45_degrees_does_not_flip_the_view(lesson):
    assert set(turns(lesson[0], [43, 47, 44, 50])) == {0}


def test_an_unknown_number_is_null(lesson):
    description = Describer().describe(lesson[0], Reading(0, {"tilt_deg": math.nan}))
    assert json.loads(description)["values"] == {"tilt_deg": None}


def test_each_ten_seconds_get_a_file(tmp_path):
    writer = ReadingsWriter(tmp_path)
    for time_s in (0, 9.99, 10, 35):
        writer.append(time_s, "{}")
    writer.close()
    assert [chunk_path(tmp_path, index).exists() for index in range(4)] == [True, True, False, True]
