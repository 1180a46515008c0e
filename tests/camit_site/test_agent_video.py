from tests.running_site import PASSWORD, Visitor


def test_a_video_played_by_the_agent_is_a_webcam_take(
    site, webcam_teacher, landmark_models, start_agent, left_hand_video
):
    student = webcam_teacher.add_student("Farah", username="farah", password=PASSWORD)
    farah = Visitor(site).sign_in("farah")
    start_agent(farah, "--play", left_hand_video, "--mirrored")
    summary = site.summary(farah.play_through(student))
    assert summary["options"]["camera"] == "webcam"
    assert summary["measures"]["right"]
    assert not summary["measures"]["left"]
