import os

import pytest
import requests


def test_a_large_download_waits_for_its_reader_and_breaks_off_if_its_file_goes(
    site, teacher, lesson_packets, tmp_path
):
    (recording := tmp_path / "short.camit").write_bytes(b"".join(lesson_packets[:5]))
    teacher.await_stage(take := teacher.upload(teacher.add_student("Dora"), recording))
    os.truncate(table := site.results(take) / "series.csv", 3 * 10**8)
    answer = teacher.get(f"{take}series.csv", stream=True)
    assert int(answer.headers["Content-Length"]) == 3 * 10**8
    pieces = answer.iter_content(2**20)
    assert next(pieces).startswith(b"time_s,")
    teacher.submit(f"{take}delete")
    assert not table.exists()
    received = 0
    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        for piece in pieces:
            received += len(piece)
    assert received < 10**8
