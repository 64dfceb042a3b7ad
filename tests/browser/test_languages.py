from playwright.sync_api import expect

from tests.browser.steps import PHONE, check_page, follow, sign_in


def test_a_teacher_translates_and_a_student_changes_language_under_way(site, new_page):
    page = new_page(viewport=PHONE)
    sign_in(page, site)
    follow(page, "Use the ready one", "button")
    home = page.url
    follow(page, "Languages")
    page.get_by_label("Another language").select_option("ar")
    follow(page, "Add the language", "button")
    page.get_by_label("Course feedback", exact=True).fill("تقييم المقرر")
    page.get_by_label("The goals of the course were clear to me.").fill("كانت أهداف المقرر واضحة لي.")
    page.get_by_label("Strongly agree").fill("أوافق بشدة")
    page.get_by_label("The course", exact=True).fill("x" * 201)
    follow(page, "Save", "button")
    expect(page.get_by_label("Strongly agree")).to_have_value("أوافق بشدة")
    page.get_by_label("The course", exact=True).fill("المقرر")
    follow(page, "Save", "button")
    follow(page, "Use a spreadsheet")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download for Excel").click()
    page.get_by_label("The translated sheet").set_input_files(download.value.path())
    follow(page, "Upload the sheet", "button")
    expect(page.get_by_role("status")).to_contain_text("Saved: 0")
    follow(page, "Languages of")
    follow(page, "Publish…")
    expect(page.locator("#gaps")).to_contain_text("Arabic")
    follow(page, "Publish", "button")
    page.goto(f"{home}rounds/new/")
    page.locator("[name=name]").fill("Autumn")
    page.locator("main form button").last.click()

    student = new_page(viewport=PHONE, locale="ar-EG")
    student.goto(page.locator(".link a, a.link").first.get_attribute("href"))
    expect(student.get_by_role("heading", name="تقييم المقرر")).to_be_visible()
    check_page(student)
    follow(student, "Start", "button")
    student.get_by_label("أوافق بشدة").first.check()
    student.get_by_role("button", name="English").click()
    expect(student.get_by_label("Strongly agree").first).to_be_checked()
    expect(student.locator("html")).to_have_attribute("dir", "ltr")
    student.reload()
    expect(student.locator("html")).to_have_attribute("lang", "en")
