from tests.running_site import Camit


def test_socket_task_and_command_line_agree(site, teacher, start_agent, lesson_zip, tmp_path):
    student = teacher.add_student("Amara")
    start_agent(teacher, "--play", lesson_zip)
    live = teacher.play_through(student)
    uploaded = teacher.upload(student, lesson_zip)
    command = Camit(tmp_path, "analyse", "posture", lesson_zip, "--out", tmp_path / "out")
    assert command.wait() == 0, command.output

    assert site.summary(live)["main_fault"] == "low_wrists"
    for name in ("summary.json", "series.csv", "spans.csv"):
        expected = (tmp_path / "out" / "lesson" / name).read_text()
        assert (site.results(live) / name).read_text() == expected, name
        assert (site.results(uploaded) / name).read_text() == expected, name
    recordings = [(site.folder(take) / "recording.camit").read_bytes() for take in (live, uploaded)]
    assert recordings[0] == recordings[1]
