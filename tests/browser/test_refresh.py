from playwright.sync_api import expect


def test_a_page_that_wants_to_load_again_lets_a_slow_link_be_followed(page):
    page.goto("/")
    page.route("**/cameras/", lambda route: (page.wait_for_timeout(700), route.continue_()))
    page.evaluate(
        """async () => {
          const { refresh } = await import("/static/frontend/js/dom.js");
          setTimeout(refresh, 200);
          setTimeout(() => location.assign("/cameras/"));
        }"""
    )
    expect(page.locator("h1")).to_have_text("Your cameras")
