from tests.vision.io.software_camera import record


def test_what_the_sdk_recorded_is_a_take_with_a_replay_whether_played_or_uploaded(
    site, teacher, start_agent, tmp_path
):
    recording = record(tmp_path, [index / 30 for index in range(40)])
    student = teacher.add_student("Amara")
    start_agent(teacher, "--play", recording)
    played = teacher.play_through(student)
    for take in (played, teacher.upload(student, recording)):
        teacher.await_stage(take)
        assert site.summary(take)["frames"] == 40
