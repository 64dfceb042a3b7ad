import csv

from playwright.sync_api import expect

from tests.browser.steps import PHONE, answer_until_offer, check_page, follow, press, sign_in, start


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_import_fit_answer_and_export(site, new_page, shared):
    responses = shared / "data" / "sasr.csv"
    teacher = new_page()
    sign_in(teacher, site)
    teacher.get_by_role("link", name="Import responses").click()
    teacher.get_by_label("File of responses").set_input_files(responses)
    teacher.get_by_role("button", name="Read the file").click()
    expect(teacher.get_by_text("725 respondents and 63 questions")).to_be_visible()
    check_page(teacher)
    teacher.get_by_role("button", name="Import").first.click()
    teacher.get_by_role("button", name="Find profiles").click()
    expect(teacher.get_by_role("link", name="See and name the profiles")).to_be_visible(timeout=90_000)
    follow(teacher, "See and name the profiles")
    for number, field in enumerate(teacher.get_by_label("Name", exact=True).all(), 1):
        field.fill(f"Kind {number}")
    follow(teacher, "Save the names", "button")
    follow(teacher, "Dry run and settings")
    expect(teacher.get_by_text("of 63 questions; the same profile as the full form")).to_be_visible()
    teacher.go_back()
    teacher.get_by_role("link", name="Open a round").click()
    teacher.get_by_label("Name of the round").fill("Spring")
    teacher.get_by_label("Named:").check()
    teacher.get_by_role("button", name="Open the round").click()

    respondent = read_rows(responses)[0]
    student = new_page(viewport=PHONE)
    start(student, teacher.locator("#student-link").inner_text())
    given = answer_until_offer(student, respondent.get)
    assert len(given) <= 30
    press(student, "Finish now")
    result = student.get_by_role("heading", name="Your answers most resemble").inner_text()

    teacher.reload()
    expect(teacher.get_by_text(f"1 student, who answered {len(given)} of 63 questions")).to_be_visible()
    check_page(teacher)
    teacher.get_by_role("link", name="Downloads").click()
    with teacher.expect_download() as download:
        teacher.get_by_role("button", name="Answers and profiles: CSV").click()
    (row,) = read_rows(download.value.path())
    assert {code: row[code] for code in respondent if row[code]} == given
    assert row["part1__order"].split() == list(given)
    assert f"“Kind {row['part1__profile']}”" in result
