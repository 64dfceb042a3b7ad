from playwright.sync_api import expect

from tests.browser.steps import PHONE, follow, sign_in

LIST = "Autumn 2027\n\nNimi;Opiskelijanumero;Kotiryhmä\nAda Aho;0071;Art\nBo Öst;0072;Art\nCy Doe;0073;Maths\n"


def test_from_a_spreadsheet_to_a_groups_codes(site, new_page):
    teacher = new_page(viewport=PHONE)
    sign_in(teacher, site)
    follow(teacher, "Use the ready one", "button")
    follow(teacher, "Roster")
    follow(teacher, "Import a list")
    teacher.get_by_label("Or choose a file").set_input_files(
        {"name": "list.csv", "mimeType": "text/csv", "buffer": LIST.encode("cp1252")}
    )
    follow(teacher, "Read the list", "button")
    teacher.get_by_label("Kotiryhmä").select_option("group")
    follow(teacher, "Read it again", "button")
    follow(teacher, "Save to the roster", "button")
    expect(teacher.get_by_role("status")).to_contain_text("Added: 3.")

    follow(teacher, "Overview")
    follow(teacher, "Open a round")
    teacher.get_by_label("Name of the round").fill("Autumn")
    teacher.get_by_label("Chosen groups").check()
    expect(teacher.get_by_label("Class list", exact=True)).to_be_hidden()
    teacher.get_by_label("Art (2)").check()
    follow(teacher, "Open the round", "button")
    follow(teacher, "Groups")
    follow(teacher, "Its class list")
    follow(teacher, "Correct")
    teacher.get_by_label("Name", exact=True).fill("Ada Alm")
    follow(teacher, "Save", "button")
    follow(teacher, "Sheet of codes")
    expect(teacher.locator(".slips strong")).to_have_text(["Ada Alm", "Bo Öst"])
