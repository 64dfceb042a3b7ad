"""From a model's page to its report, opened as a file."""

import re

from playwright.sync_api import expect

from tests.browser.site import evaluate
from tests.browser.steps import PHONE, check_page, follow, sign_in

FIRST_MODEL = "next(each.pk for each in StoredModel.objects.order_by('pk') if each.model.profiles > 1)"


def test_a_report_is_asked_for_built_and_read(site, new_page, tmp_path):
    page = new_page(viewport=PHONE)
    sign_in(page, site)
    page.goto(f"{site.address.rstrip('/')}/models/{evaluate(site, FIRST_MODEL).split()[-1]}/")
    page.get_by_text("How the number of profiles was chosen").click()
    expect(page.get_by_alt_text("The elbow plot")).to_have_js_property("naturalWidth", 480)
    check_page(page)
    follow(page, "Report for a paper")
    page.get_by_role("group", name="Covariates").get_by_role("checkbox").first.check()
    page.get_by_role("button", name="Make the report").click()
    page.get_by_role("heading", name=re.compile("is ready|could not be made")).wait_for(timeout=300_000)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download (").click()
    download.value.save_as(file := tmp_path / "report.html")

    reader, requests = new_page(viewport=PHONE), []
    reader.on("request", lambda request: requests.append(request.url))
    reader.goto(file.as_uri())
    expect(reader.get_by_text("These respondents were simulated")).to_be_visible()
    expect(reader.get_by_role("heading", name="Standard errors")).to_be_visible()
    check_page(reader)
    with reader.expect_download() as figure:
        reader.get_by_role("link", name="Save figure 1").click()
    assert figure.value.path().read_text("utf-8").startswith("<svg")
    assert requests == [file.as_uri()]
