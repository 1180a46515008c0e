import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.studies import REGIONS, capture_bytes

# The worker is told of nothing, so that it looks for no performers: that would fetch their detector.
MEASURE = """
import django
django.setup()
from sessions.runs import lifecycle
from students.models import User
from tests.studies import measured_video
lifecycle.send = lambda run: None
print(measured_video(User.objects.earliest("pk")).get_absolute_url())
"""


@pytest.fixture(scope="module")
def video(site, teacher):
    root, command = Path(__file__).parents[2], [sys.executable, "-c", MEASURE]
    return subprocess.check_output(command, cwd=root, env=site.environment, text=True).split()[-1]


def saved(page, name):
    with page.expect_download() as download:
        page.get_by_label(name).or_(page.get_by_role("link", name=name)).click()
    return download.value.path()


def test_a_researcher_compares_turns_the_view_and_saves_figures(page, video):
    page.goto(f"{video}motion-capture/")
    page.get_by_label("Choose the file").set_input_files(
        {"name": "duo.tsv", "mimeType": "text/plain", "buffer": capture_bytes()}
    )
    for region, marker in REGIONS.items():
        page.get_by_label(region).select_option(marker)
    page.get_by_role("button", name="Compare").click()
    preview = page.locator("#view [role=status]")
    expect(preview).to_contain_text("r is 1.00 across")
    page.get_by_label("Turn round the performer").fill("-140")
    expect(preview).to_contain_text("r is -")
    assert "Left head and marker head_1 (simulated)" in saved(
        page, "Save as SVG: Overall movement"
    ).read_text("utf-8")
    assert Image.open(saved(page, "Save as PNG: Across the picture")).width > 4000
    assert "bandwidth_s" in saved(page, "Agreement (CSV)").read_text("utf-8")


def test_who_leads_is_shown_on_the_videos_timeline(page, video):
    page.goto(f"{video}together/")
    page.get_by_role("button", name="Find who moves together").click()
    expect(page.locator(".track > [title='Left head first']").first).to_be_visible()
    chart = page.locator("#coherence.timed")
    expect(page.locator("#frame")).to_contain_text("Frame 0")
    chart.click()
    expect(page.locator(".transport .clock")).to_contain_text("0:2")
    expect(page.locator("#lead")).to_contain_text("<b>Right</b> head first")
