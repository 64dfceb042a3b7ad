"""A weighted sample's pages, on a phone and on a wide screen."""

import pytest
from playwright.sync_api import expect

from benchmarks.site import shell
from tests.browser.site import SECRET_KEY
from tests.browser.steps import PHONE, check_page, sign_in

SEED = """
import numpy as np
from tests import factories
answers, profiles = factories.low_and_high(6, (0.25, 0.75)).sample(200, np.random.default_rng(0))
made = factories.with_questions(User.objects.first(), *factories.as_responses(answers).questions)
factories.add_sample(made, answers[:80])
weights = np.where(profiles == 0, 4.5, 0.75) * (np.arange(200) > 2)
sample = factories.add_sample(made, answers, weights=weights)
factories.fit_and_name(made)
print(sample.pk, factories.in_use(made, "p").pk)
"""


@pytest.mark.parametrize("viewport", [PHONE, {"width": 1100, "height": 800}], ids=["phone", "wide"])
def test_weights_are_shown_and_turned_off_and_on(site, new_page, viewport):
    sample, model = map(int, shell(site.folder, SEED, EDUFORM_SECRET_KEY=SECRET_KEY).split())
    page = new_page(viewport=viewport)
    sign_in(page, site)
    for address in (f"models/{model}/", f"samples/{sample}/compare/?by=sample:{sample - 1}", f"samples/{sample}/"):
        page.goto(f"{site.address}/{address}")
        expect(page.locator(".notice", has_text="design effect")).to_be_visible()
        check_page(page)
    page.get_by_role("button", name="Turn the weights off").dblclick()
    expect(page.get_by_text("Its survey weights are turned off")).to_be_visible()
    page.get_by_role("button", name="Turn the weights on").click()
    expect(page.get_by_text("Counts are of people")).to_be_visible()
