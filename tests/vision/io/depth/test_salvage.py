"""The newest SDK cannot write a .bag, so these build one from the format's specification."""

import struct

import lz4.frame
from hypothesis import given, settings
from hypothesis import strategies as st

from vision.io.depth.salvage import is_damaged_bag, salvage


def sized(data):
    return struct.pack("<I", len(data)) + data


def record(data, **fields):
    return sized(b"".join(sized(f"{name}=".encode() + value) for name, value in fields.items())) + sized(data)


def chunk(second):
    one = struct.pack("<I", 1)
    content = record(b"kind", op=b"\x07", conn=one, topic=b"depth") if second == 0 else b""
    content += record(b"pixels", op=b"\x02", conn=one, time=struct.pack("<II", second, 0))
    return record(
        lz4.frame.compress(content, content_checksum=True),
        op=b"\x05",
        compression=b"lz4",
        size=sized(content)[:4],
    )


START = b"#ROSBAG V2.0\n" + record(b" " * 30, op=b"\x03")
CHUNKS = [chunk(second) for second in range(4)]
BAG = START + b"".join(CHUNKS)


def mended(data, folder):
    (folder / "cut.bag").write_bytes(data)
    salvage(folder / "cut.bag", folder / "mended.bag")
    return (folder / "mended.bag").read_bytes()


def header_field(bag, name, layout):
    return struct.unpack_from(layout, bag, bag.index(name + b"=") + len(name) + 1)[0]


def test_one_wrong_pixel_is_noticed(tmp_path):
    (path := tmp_path / "take.bag").write_bytes(BAG)
    assert not is_damaged_bag(path)
    path.write_bytes(BAG.replace(b"pixels", b"pixelz", 1))
    assert is_damaged_bag(path)


def test_whole_chunks_are_kept_and_indexed(tmp_path):
    bag = mended(BAG[:-5], tmp_path)
    assert [each in bag for each in CHUNKS] == [True, True, True, False]
    assert (header_field(bag, b"chunk_count", "<I"), header_field(bag, b"conn_count", "<I")) == (3, 1)
    index = bag[header_field(bag, b"index_pos", "<Q") :]
    assert index.startswith(record(b"kind", op=b"\x07", conn=struct.pack("<I", 1), topic=b"depth"))
    assert header_field(index, b"chunk_pos", "<Q") == bag.index(CHUNKS[0])


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(len(START), len(BAG)), st.binary(max_size=8), st.booleans())
def test_any_damage_spares_the_chunks_before_it(tmp_path_factory, at, junk, is_cut):
    bag = mended(BAG[:at] + junk + (b"" if is_cut else BAG[at + len(junk) :]), tmp_path_factory.mktemp("bag"))
    assert header_field(bag, b"chunk_count", "<I") >= sum(each in BAG[:at] for each in CHUNKS)
