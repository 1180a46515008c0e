import threading
import wave

from sessions.footage import landmark_weights
from sessions.models import Take


def begin(cast, name, size):
    url = f"{cast.amara.student.get_absolute_url()}upload/"
    return cast.clara.client.post(url, {"name": name, "size": size, "fingerprint": "f"}).json()


def test_a_video_file_with_no_picture_is_refused_by_name(cast, work_off, landmark_models, tmp_path):
    with wave.open(str(tmp_path / "sound"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000))
    data = (tmp_path / "sound").read_bytes()
    cast.clara.client.put(f"{begin(cast, 'song.mp4', len(data))['url']}chunk/0", data)
    assert work_off(Take.objects.get()).runs.get().error == "“song.mp4” cannot be read: it has no picture"


def test_a_video_waits_for_the_weights_and_nothing_else_does(cast, monkeypatch):
    fetched = threading.Event()
    monkeypatch.setattr(landmark_weights, "ensure_weights", fetched.wait)
    monkeypatch.setattr(landmark_weights, "weights_ready", fetched.is_set)
    assert "fetching" in begin(cast, "scales.MOV", 9)["wait"]
    assert not Take.objects.exists()
    assert begin(cast, "scales.bag", 9)["offset"] == 0
    fetched.set()
    assert begin(cast, "scales.MOV", 9)["offset"] == 0
