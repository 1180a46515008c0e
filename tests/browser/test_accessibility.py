"""axe-core on every page of the URL conf, as each kind of user who is shown it differently."""

import gzip
import mimetypes
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from axe_playwright_python.base import AXE_SCRIPT
from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connections
from django.test import Client
from playwright.sync_api import sync_playwright

from tests.every_url import MAY_OPEN, furnish
from tests.running_site import PATIENCE_S, launch_chromium

ORIGIN = "http://localhost"
# All rules in light on a desktop; then, in dark on a phone, those that colour or size can break.
VIEWS = [
    ("light", 1200, {}),
    ("dark", 360, {"runOnly": ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]}),
]
# Charts are drawn again a moment after the window changes.
COMES_TO_FIT = """async (width) => {
  for (let tries = 0; tries < 200; tries++) {
    if (document.documentElement.scrollWidth <= width) return true;
    await new Promise((done) => setTimeout(done, 50));
  }
}"""
# Any text may break anywhere, lest a long name widen the page. A squeezed column then does it to plain words.
BROKEN_WORDS = r"""() => {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const [range, broken] = [new Range(), []];
  for (let text; (text = texts.nextNode()); ) {
    if (text.parentElement.closest(".unseen, .skip, svg") || !text.parentElement.checkVisibility()) continue;
    for (const { 0: word, index } of text.data.matchAll(/(?<!\S)\p{L}{2,14}(?!\S)/gu)) {
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      // A word that is cut short by an ellipsis has two boxes too, but on one line.
      if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) broken.push(word);
    }
  }
  return broken;
}"""
ALSO_AS = {"amara": "student take", "ngozi": "home student", "rosa": "uploads", "franz": "home cameras"}


def pages(cast, paths):
    """Each as its title, the client that reads it, its path, and the answer to show there."""
    clara, stranger = cast.clara.client, Client()
    wanted = [("clara", name) for name in paths if "clara" in MAY_OPEN[name]]
    wanted += [(who, name) for who, names in ALSO_AS.items() for name in names.split()]
    for who, name in wanted:
        client = getattr(cast, who).client
        answer = client.get(paths[name])
        if answer.status_code == 200 and "html" in answer["Content-Type"]:
            yield f"{name} as {who}", client, paths[name], answer
    yield "join", stranger, paths["join"], stranger.get(paths["join"])
    for _ in range(settings.AXES_FAILURE_LIMIT):
        refusal = stranger.post(paths["sign-in"], {"username": "ben", "password": "forgotten"})
    yield "too many tries", stranger, paths["sign-in"], refusal
    yield "not found", clara, "/nothing/", clara.get("/nothing/")
    class_list = SimpleUploadedFile("class.csv", b"Name,Consent\nAda,yes\nTom,asked\nBen,no\n")
    for name, fields in {
        "import-students": {"file": class_list},
        "invite": {"role": "parent"},
        "add-student": {"name": "", "username": "clara"},
        "cameras": {},
    }.items():
        yield f"{name}, posted", clara, paths[name], clara.post(paths[name], fields)
    cast.ben.student.consented_at = None
    cast.ben.student.save()
    play = f"{cast.ben.student.get_absolute_url()}live/"
    yield "no consent", clara, play, clara.get(play)


def show(tab, thread, client, path, answer):
    """The tab's requests go to Django's test client, on a thread where no event loop forbids the database."""

    def serve(route):
        request, url = route.request, urlsplit(route.request.url)
        if url.path.startswith("/static/"):
            file = finders.find(url.path.removeprefix("/static/"))
            return route.fulfill(path=file, content_type=mimetypes.guess_type(file)[0])
        given = answer
        if not request.is_navigation_request():
            headers = {name: request.headers[name] for name in ("range", "accept") if name in request.headers}
            given = thread.submit(client.get, f"{url.path}?{url.query}", headers=headers).result()
        content = gzip.decompress(given.content) if given.has_header("Content-Encoding") else given.content
        headers = {
            name: value for name, value in given.items() if name not in ("Content-Encoding", "Content-Length")
        }
        return route.fulfill(status=given.status_code, headers=headers, body=content)

    tab.goto("about:blank")
    tab.unroute_all(behavior="wait")
    tab.route("**/*", serve)
    tab.goto(ORIGIN + path)


def faults_of(tab):
    tab.evaluate(AXE_SCRIPT)
    for scheme, width, options in VIEWS:
        tab.emulate_media(color_scheme=scheme)
        tab.set_viewport_size({"width": width, "height": 800})
        run = "async (options) => (await axe.run(options)).violations"
        for rule in tab.evaluate(run, {"resultTypes": ["violations"], "preload": False, **options}):
            yield from (f"{scheme}: {rule['id']}: {node['html'][:200]}" for node in rule["nodes"])
        if not tab.evaluate(COMES_TO_FIT, width):
            yield f"wider than {width} px"
        if broken := tab.evaluate(BROKEN_WORDS):
            yield f"{width} px breaks {broken}"


def test_every_page_passes_in_light_and_dark_and_fits_a_phone(chromium, cast, done_take):
    shown, faults = list(pages(cast, furnish(cast, done_take).paths)), []
    assert len(shown) > 30
    with ThreadPoolExecutor(1) as thread, sync_playwright() as playwright:
        tab = launch_chromium(playwright).new_page(reduced_motion="reduce")
        tab.set_default_timeout(PATIENCE_S * 1000)
        tab.route_web_socket("**/*", lambda socket: None)
        for title, *page in shown:
            show(tab, thread, *page)
            faults += [f"{title}, {fault}" for fault in faults_of(tab)]
        thread.submit(connections.close_all)
        # axe passes over colours that it cannot parse, so make sure that it reads the site's.
        tab.evaluate("document.querySelector('h1').style.color = 'var(--line)'")
        assert {fault.partition(": color-contrast")[0] for fault in faults_of(tab)} == {"light", "dark"}
    assert not faults, "\n".join(faults)
