import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.vision.io.samples import trimmed_frame
from vision.errors import InputError
from vision.io.formats import open_source
from vision.io.packets.codec import Encoder
from vision.io.packets.recording import RecordingWriter, read_packets
from vision.io.source import TruncatedError


@pytest.fixture(scope="module")
def packets():
    return [Encoder().encode(trimmed_frame(index)) for index in range(4)]


def test_packets_are_on_disk_as_soon_as_they_are_appended(tmp_path, packets):
    with RecordingWriter(tmp_path / "take.camit") as writer:
        for packet in packets:
            writer.append(packet)
        assert list(read_packets(tmp_path / "take.camit")) == packets
        assert writer.count == 4
    assert [frame.time_s for frame in open_source(tmp_path / "take.camit")] == [0, 1 / 30, 2 / 30, 0.1]


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.floats(0, 1))
def test_a_recording_cut_anywhere_is_continued_after_its_last_whole_packet(tmp_path_factory, packets, share):
    path, whole = tmp_path_factory.mktemp("cut") / "take.camit", b"".join(packets)
    path.write_bytes(kept := whole[: round(share * len(whole))])
    with RecordingWriter(path) as writer:
        assert writer.count == sum(packet in kept for packet in packets)
        for packet in packets[writer.count :]:
            writer.append(packet)
    assert path.read_bytes() == whole


def test_zeros_left_by_a_power_cut_are_an_unfinished_tail(tmp_path, packets):
    (path := tmp_path / "take.camit").write_bytes(packets[0] + packets[1][:40] + bytes(5000))
    RecordingWriter(path).close()
    assert path.read_bytes() == packets[0]


def test_a_foreign_file_or_packets_beyond_damage_are_never_cut(tmp_path, packets):
    for data in (b"Dear parents,", packets[0] + packets[1][:-9] + packets[2]):
        (path := tmp_path / "take.camit").write_bytes(data)
        with pytest.raises(InputError, match="cannot be continued"):
            RecordingWriter(path)
        assert path.read_bytes() == data


def test_a_malformed_packet_is_not_written(tmp_path, packets):
    with RecordingWriter(tmp_path / "take.camit") as writer:
        with pytest.raises(InputError):
            writer.append(packets[0][:-1])
        writer.append(packets[1])
    assert list(read_packets(tmp_path / "take.camit")) == [packets[1]]


def test_a_truncated_recording_gives_its_frames_and_then_says_where_it_stops(tmp_path, packets):
    (path := tmp_path / "take.camit").write_bytes(b"".join(packets)[:-10])
    seen = []
    with pytest.raises(TruncatedError, match=r"frame 3, at 0\.07 s: the packet is cut short"):
        seen.extend(open_source(path))
    assert len(seen) == 3


def test_time_running_backwards_ends_a_recording(tmp_path, packets):
    (path := tmp_path / "take.camit").write_bytes(packets[2] + packets[1])
    with pytest.raises(TruncatedError, match="backwards"):
        list(open_source(path))
