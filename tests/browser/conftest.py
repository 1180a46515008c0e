import os
import re

import pytest
from playwright.sync_api import Error, Page, expect, sync_playwright

from tests.running_site import PATIENCE_S, find_chromium, launch_chromium


@pytest.fixture(scope="session")
def chromium():
    if not find_chromium():
        missing = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        missing("No Chromium or Chrome was found on PATH or in CAMIT_CHROMIUM.")


@pytest.fixture(autouse=True)
def _insist_on_leaving(monkeypatch):
    """A page that follows work may be loading itself again just then, and Chromium drops the new address."""
    goto = Page.goto

    def insist(page, *args, **options):
        for _ in range(3):
            try:
                page.evaluate('dispatchEvent(new Event("beforeunload")); stop()')
                return goto(page, *args, **options | {"timeout": 20_000})
            except Error as error:
                if not re.search("ERR_ABORTED|navigation|Timeout", error.message):
                    raise
        return goto(page, *args, **options)

    monkeypatch.setattr(Page, "goto", insist)


# Not for the session: while Playwright's event loop runs, Django refuses to use the database.
@pytest.fixture(scope="module")
def playwright(chromium):
    expect.set_options(timeout=PATIENCE_S * 1000)
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def browser(playwright):
    return launch_chromium(playwright)


@pytest.fixture
def signed_in(teacher):
    return teacher


@pytest.fixture
def page(browser, site, signed_in):
    """The teacher's tab. A script error, or a request to another origin, fails the test."""
    context = browser.new_context(base_url=site.url)
    context.set_default_timeout(PATIENCE_S * 1000)
    signed_in.lend_sign_in(context)
    page, troubles = context.new_page(), []
    page.on("pageerror", troubles.append)
    page.on(
        "console", lambda message: "Content Security Policy" in message.text and troubles.append(message.text)
    )
    yield page
    context.close()
    assert not troubles
