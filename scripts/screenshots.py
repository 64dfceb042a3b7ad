"""Regenerates docs/images from the demo, whose respondents are simulated.

Needs Chromium, fontconfig and the Inter font (on Debian: chromium and fonts-inter). After `scripts/lint` has
installed the environment, run from the repository's root: .venv/bin/python -m scripts.screenshots
"""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from benchmarks.ports import find_free_port
from benchmarks.site import Site
from tests.browser.chromium import launch
from tests.browser.site import running_demo
from tests.browser.steps import PHONE, answer_until_offer, choose, press, sign_in, start

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
# Only shown on the pages. The browser talks to the demo's local port.
PUBLIC_URL = "http://forms.example.edu"
WIDTH, SCALE, GAP, CORNER = 1040, 1.5, 36, 28
ONWARD = re.compile("^(Next|Next part|Finish|Go to the next part|Finish now|Go to the closing questions)$")
FONTS = """<fontconfig>
  <match>
    <test name="family" qual="all" compare="not_eq"><string>monospace</string></test>
    <edit name="family" mode="prepend" binding="strong"><string>Inter</string></edit>
  </match>
  <include>/etc/fonts/fonts.conf</include>
</fontconfig>"""
EARLIER_RESPONSES = """Timestamp,Email address,I plan my week.,I start assignments late.,Year of study
2026-09-01 10:02,a@example.edu,Agree,Rarely,1
2026-09-01 10:03,b@example.edu,Strongly agree,Never,2
2026-09-01 10:03,c@example.edu,Disagree,Often,1
2026-09-01 10:05,d@example.edu,Neutral,N/A,3
2026-09-01 10:06,e@example.edu,Strongly disagree,Always,2
2026-09-01 10:09,f@example.edu,Agree,Sometimes,1
"""


def capture(page: Page, *, until: Locator | None = None) -> Image.Image:
    """The screen, or the page from its top to just below an element."""
    page.wait_for_load_state("networkidle")
    page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
    page.mouse.move(0, 0)
    if until and (box := until.bounding_box()):
        content = page.screenshot(
            full_page=True, clip={"x": 0, "y": 0, "width": WIDTH, "height": box["y"] + box["height"] + 8}
        )
    else:
        content = page.screenshot()
    return Image.open(io.BytesIO(content)).convert("RGB")


def save(name: str, image: Image.Image) -> None:
    path = IMAGES / f"{name}.png"
    image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(path, optimize=True)
    print(f"{path.name}: {path.stat().st_size // 1000} KB")


def side_by_side(screens: list[Image.Image]) -> Image.Image:
    width, height = screens[0].size
    sheet = Image.new("RGB", (GAP + len(screens) * (width + GAP), height + 2 * GAP), "#d5dbe5")
    mask = Image.new("L", (width, height))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, width - 1, height - 1), CORNER, fill=255)
    for place, screen in enumerate(screens):
        sheet.paste(screen, (GAP + place * (width + GAP), GAP), mask)
    return sheet


def agree(code: str) -> str:
    return "1" if code == "year" else "4"


def shoot_student(browser: Browser, site: Site) -> None:
    page = browser.new_page(viewport={"width": PHONE["width"], "height": 716}, device_scale_factor=SCALE)
    start(page, site.student_link)
    choose(page, agree)
    screens = [capture(page)]
    answer_until_offer(page, agree)
    screens.append(capture(page))
    while page.locator("[name=revision]").count():
        choose(page, agree)
        press(page, ONWARD)
    save("student", side_by_side([*screens, capture(page)]))


def follow(page: Page, *links: str) -> None:
    for name in links:
        page.get_by_role("link", name=name).first.click()
        page.wait_for_load_state()


def shoot_teacher(browser: Browser, site: Site) -> None:
    page = browser.new_page(viewport={"width": WIDTH, "height": 700}, device_scale_factor=SCALE)
    sign_in(page, site)
    follow(page, "How do you study?")
    questionnaire = page.url

    follow(page, "Simulated class")
    save("results", capture(page, until=page.locator("section.card:has(.measure)").first))
    page.goto(questionnaire)
    follow(page, "See the profiles")
    save("profiles", capture(page, until=page.locator("section.card").first))
    page.goto(questionnaire)
    follow(page, "Edit the questions")
    save("editor", capture(page, until=page.locator("li.item").nth(3)))
    page.goto(questionnaire)
    follow(page, "Try it yourself", "Show on the projector")
    save("projector", capture(page))

    page.goto(site.address)
    follow(page, "Algebra check", "Questions, prerequisites and settings")
    save("quiz", capture(page, until=page.locator("section.card").nth(1)))

    page.goto(site.address)
    follow(page, "A school year", "Change")
    save("change", capture(page, until=page.locator("section.card").nth(1)))

    page.goto(site.address)
    follow(page, "Import responses")
    page.get_by_label("File of responses").set_input_files(
        {"name": "Simulated_responses.csv", "mimeType": "text/csv", "buffer": EARLIER_RESPONSES.encode()}
    )
    page.get_by_role("button", name="Read the file").click()
    page.wait_for_url(re.compile(r"/import/\d+/"))
    save("import", capture(page, until=page.locator(".run").last))


@contextmanager
def public_demo(folder: Path) -> Iterator[Site]:
    """Under a public URL the demo does not print its port, so one is chosen for it."""
    port = find_free_port()
    with running_demo(folder, port=port, EDUFORM_PUBLIC_URL=PUBLIC_URL, DATABASE_URL="") as site:
        site.address = f"http://localhost:{port}"
        site.student_link = site.student_link.replace(PUBLIC_URL, site.address)
        yield site


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder:
        fonts = Path(folder, "fonts.conf")
        fonts.write_text(FONTS)
        os.environ["FONTCONFIG_FILE"] = str(fonts)
        with public_demo(Path(folder, "site")) as site, sync_playwright() as playwright:
            browser = launch(playwright)
            shoot_student(browser, site)
            shoot_teacher(browser, site)


if __name__ == "__main__":
    main()
