"""A teacher invites a class, mends a refused address, and a student comes by their link."""

from playwright.sync_api import expect

from benchmarks.ports import find_free_port
from benchmarks.site import command, running, shell
from tests.browser.steps import PHONE, follow, sign_in, start
from tests.smtp import running_smtp

SCHOOL = """
from tests import factories, school
owner = User.objects.create_user("owner", "owner@staff.example", "correct horse", first_name="Maija Mäki")
questionnaire = factories.with_questions(owner, *factories.part("q", 2).questions)
school.add_groups(questionnaire, Biology=3, History=2)
questionnaire.participants.filter(student_id="Biology2").update(language="fi")
questionnaire.participants.filter(student_id="Biology3").update(email="")
print(school.open_for_roster(questionnaire, named=False).get_absolute_url())
"""


def test_a_teacher_invites_a_group(new_page, tmp_path):
    folder = tmp_path / "site"
    command(folder, "migrate")
    round_path = shell(folder, SCHOOL)
    port = find_free_port()
    with (
        running_smtp(tmp_path) as smtp,
        running(folder, "serve", port=port, **smtp.environment(f"http://127.0.0.1:{port}")) as site,
    ):
        site.username, site.password = "owner", "correct horse"
        smtp.fail("RCPT", "550 5.1.1 <biology1@school.example>: User unknown", to="biology1@school.example")
        page = new_page(viewport=PHONE)
        sign_in(page, site)
        page.goto(site.address + round_path)
        follow(page, "Links and mail")
        page.get_by_label("Group", exact=True).select_option(label="Biology")
        follow(page, "Choose", "button")
        with page.expect_download() as download:
            page.get_by_role("button", name="CSV").click()
        assert download.value.suggested_filename == "spring-biology-links.csv"

        follow(page, "Invite them")
        page.get_by_label("Your own words", exact=True).fill("It helps me plan the course.")
        follow(page, "Send a trial to me", "button")
        expect(page.get_by_text("A trial was sent")).to_be_visible()
        page.get_by_role("button", name="Send to 2 people").dblclick()
        smtp.wait_for(2)
        page.wait_for_url("**/mail/?group=*")
        page.reload()
        follow(page, "See why")
        expect(page.get_by_text("User unknown")).to_be_visible()

        follow(page, "Biology student 1")
        page.get_by_label("E-mail address").fill("ada@school.example")
        follow(page, "Save the address", "button")
        follow(page, "Send their link", "button")
        smtp.wait_for(3)
        assert smtp.recipients == ["owner@staff.example", "biology2@school.example", "ada@school.example"]
        assert "It helps me plan the course." in smtp.messages[2].text
        start(new_page(), smtp.messages[2].link)
