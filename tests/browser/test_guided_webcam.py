"""A guided minute with the browser's own camera, played by a simulated video, and real landmark models."""

from playwright.sync_api import expect

from tests.browser.test_webcam import browser, signed_in  # noqa: F401

# The camera shows good posture only, so the page asks for nothing else.
ONE_STEP = """
    document.addEventListener("readystatechange", () => {
        const plan = document.getElementById("guided-steps");
        if (!plan) return;
        plan.textContent = JSON.stringify([{ ...JSON.parse(plan.textContent)[0], start_s: 1, end_s: 7 }]);
    }, { once: true });
"""


def test_an_untaught_webcam_is_taught_with_two_clicks(page, webcam_teacher):
    page.context.grant_permissions(["camera"])
    page.add_init_script(ONE_STEP)
    page.goto(f"{webcam_teacher.add_student('Imre')}live/browser/")
    page.locator("#invitation").get_by_role("link").click()
    expect(page.locator("#guided")).to_be_visible()
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#message")).to_contain_text("Show me good posture")
    expect(page.locator("#guided-result")).to_contain_text("Version 1 is in use")
    page.get_by_role("link", name="Now play").click()
    expect(page.locator(".hand[data-posture]").first).to_be_visible()
