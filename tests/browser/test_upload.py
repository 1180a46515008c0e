from playwright.sync_api import expect


def test_an_upload_that_is_cut_off_goes_on_and_gets_a_score(page, teacher, lesson_zip):
    student, offsets = teacher.add_student("Amara"), []

    def first_chunk_only(route):
        return route.continue_() if route.request.url.endswith("/0") else route.abort()

    page.route("**/chunk/*", first_chunk_only)
    page.goto(f"{student}upload/")
    page.set_input_files("[type=file]", lesson_zip)
    expect(page.get_by_text("Waiting for the site")).to_be_visible()
    page.goto(student)
    page.unroute_all(behavior="ignoreErrors")
    page.locator("#takes").get_by_role("link").click()
    page.get_by_role("link", name="Go on uploading").click()
    page.on(
        "request", lambda request: "/chunk/" in request.url and offsets.append(request.url.split("/")[-1])
    )
    page.set_input_files("[type=file]", lesson_zip)
    expect(page.locator("#result")).to_contain_text("Keep your left wrist up")
    expect(page.locator("#player .stage canvas")).to_have_attribute("data-time-s", "0")
    assert offsets
    assert "0" not in offsets


def test_cancelling_an_upload_leaves_no_take(page, teacher, lesson_zip):
    student = teacher.add_student("Ben")
    # A chunk that never gets through.
    page.route("**/chunk/*", lambda route: route.abort())
    page.goto(f"{student}upload/")
    with page.expect_request("**/chunk/0"):
        page.set_input_files("[type=file]", lesson_zip)
    with page.expect_response("**/delete"):
        page.get_by_role("button", name="Cancel").click()
    assert "No takes yet" in teacher.get(student).text


def test_a_file_of_the_wrong_kind_is_refused_in_words(page, teacher):
    page.goto(f"{teacher.add_student('Chloe')}upload/")
    page.set_input_files("[type=file]", {"name": "<b>song.mp3", "mimeType": "audio/mpeg", "buffer": b"ID3"})
    expect(page.get_by_role("alert")).to_contain_text(
        "“<b>song.mp3” is neither a video nor a depth recording"
    )
