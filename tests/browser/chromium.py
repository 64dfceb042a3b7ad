"""Finds a Chromium. Run as a module, it fails where there is none."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright


def find_chromium(playwright):
    installed = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    return next(
        (path for path in (*installed, playwright.chromium.executable_path) if path and Path(path).exists()), None
    )


def launch(playwright, *switches):
    return playwright.chromium.launch(executable_path=find_chromium(playwright), args=switches)


if __name__ == "__main__":
    with sync_playwright() as playwright:
        found = find_chromium(playwright)
    sys.exit(0 if found else 1)
