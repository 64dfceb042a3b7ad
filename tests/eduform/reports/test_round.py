from eduform.reports.respondents import load_respondents
from eduform.reports.spread import spread_profiles
from profiles.views.portraits import portray
from tests.student import Page, Student


def test_the_spread_counts_finished_attempts_and_keeps_the_unclear_apart(owner, adaptive_round):
    for choice in ("1", "1", "3", None):
        Student(adaptive_round).finish(choice)
    Student(adaptive_round).send(choose="3")
    Student(adaptive_round)
    bars = spread_profiles(load_respondents(adaptive_round).of(adaptive_round.definition.parts[0]))[0].bars
    assert [(bar.name, bar.count) for bar in bars] == [("Low", 2), ("High", 1), ("", 1)]
    assert "Finished 4 Unfinished 1" in Page(owner.get(adaptive_round.get_absolute_url()), "").text


def test_a_portrait_names_the_answers_that_set_a_profile_apart(fitted):
    low, high = portray(fitted.stored_models.get(part="a").model, ())
    assert all(trait.answer.startswith("Never") for trait in low.traits)
    assert all(trait.answer.endswith("Always") and trait.share > trait.share_of_others for trait in high.traits)
