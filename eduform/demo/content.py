"""The demo's study questionnaire, and the invented profiles that its simulated respondents come from."""

from dataclasses import dataclass

from questionnaires.schema.definition import Question, number_options
from questionnaires.schema.kinds import CHOICE, TEXT

TITLE = "How do you study?"
INTRODUCTION = (
    "Think of the course that you are taking now. There are no right answers, and you will probably not "
    "need to answer every question.\n\n"
    "This is a demonstration: its profiles were found in simulated respondents."
)
YEAR = Question(
    "year",
    "Which year of your studies is this?",
    number_options(["First", "Second", "Third or later"]),
    CHOICE,
    background=True,
)
WISH = Question("wish", "What would help you most on this course?", kind=TEXT)


@dataclass(frozen=True)
class Archetype:
    name: str
    share: float
    levels: tuple[float, ...]  # on each of the part's themes, in standard deviations
    explanation: str


@dataclass(frozen=True)
class Outline:
    code: str
    title: str
    introduction: str
    themes: dict[str, tuple[str, ...]]  # a statement that begins with "-" runs against its theme
    archetypes: tuple[Archetype, ...]


MOTIVATION = Outline(
    "motivation",
    "Motivation",
    "What keeps you going on this course?",
    {
        "Interest": (
            "I sometimes read about the subject just because I want to know more.",
            "A difficult problem makes me curious rather than tired.",
            "I talk about ideas from the course outside class.",
            "-If it is not assessed, I leave it out.",
            "Time passes quickly when I work on this subject.",
            "I would take this course even if it gave no credit.",
        ),
        "Ambition": (
            "I have a particular mark in mind, and I work towards it.",
            "I like to know how my results compare with other people’s.",
            "A good result here matters for my plans.",
            "-A pass is all I need from this course.",
            "I check the marking criteria before I begin a task.",
            "A mark below my usual level bothers me for days.",
        ),
        "Worry": (
            "Before an exam I imagine everything that could go wrong.",
            "I suspect that the others understand more than I do.",
            "I keep quiet in class in case my question is silly.",
            "-I trust myself to learn even the hardest parts.",
            "Thinking about this course keeps me awake at night.",
            "When I am tested, things I knew slip my mind.",
        ),
    },
    (
        Archetype(
            "Curious explorer",
            0.32,
            (1.1, -0.3, -0.6),
            "You learn because the subject interests you, and marks come second. Keep following your "
            "questions, and check now and then that you have also covered what is assessed.",
        ),
        Archetype(
            "Goal-setter",
            0.28,
            (0.2, 1.1, -0.7),
            "You know what you want from the course and trust yourself to get it. Try one task for its own "
            "sake: what is learnt out of interest tends to last.",
        ),
        Archetype(
            "Worried striver",
            0.23,
            (-0.1, 0.7, 1.2),
            "You care a great deal about doing well, and it weighs on you. Practising under exam conditions "
            "helps many people, and so does asking early: others usually have the same question.",
        ),
        Archetype(
            "Looking for a reason",
            0.17,
            (-1.2, -1.1, 0.2),
            "The course has not caught you yet. Look for one topic that touches something you care about, "
            "and tell your teacher what would make it worth your time.",
        ),
    ),
)

HABITS = Outline(
    "habits",
    "Study habits",
    "Answer by what you really do in an ordinary week.",
    {
        "Planning": (
            "I decide at the start of the week when I will study.",
            "-I start assignments on the last evening.",
            "I split a large task into steps with their own dates.",
            "I put my phone out of reach while I work.",
            "-I am often surprised by a deadline.",
            "I go over my notes within a day or two of the class.",
        ),
        "Depth": (
            "I close the book and try to explain the idea in my own words.",
            "I make up examples of my own to test a rule.",
            "I look for links between this course and my others.",
            "-I memorise solutions without seeing why they work.",
            "After a mistake, I work out where my thinking went wrong.",
            "I sketch how the main ideas fit together.",
        ),
        "Company": (
            "I meet classmates to work on the course.",
            "When I am stuck, I ask someone the same day.",
            "Explaining things to a friend is how I learn them.",
            "-I would rather struggle alone than ask for help.",
            "I swap drafts or notes with other students.",
            "I use the teacher’s office hours or the course forum.",
        ),
    },
    (
        Archetype(
            "Steady planner",
            0.31,
            (1.2, 0.1, -0.4),
            "You spread your work over the term and rarely meet a deadline by surprise. Spend some of that "
            "time testing yourself instead of rereading.",
        ),
        Archetype(
            "Team learner",
            0.27,
            (0.1, 0.2, 1.3),
            "You learn by talking things through. Try each problem alone first, so that you know which "
            "parts you can do without the group.",
        ),
        Archetype(
            "Independent thinker",
            0.22,
            (-0.6, 1.2, -0.8),
            "You want to see why things work, and you get there on your own. A simple weekly plan would "
            "give your thinking the time that it needs.",
        ),
        Archetype(
            "Deadline sprinter",
            0.20,
            (-1.2, -1.1, -0.2),
            "Most of your work happens just before it is due. Two half-hours a week, at fixed times, is a "
            "small start that makes the last evening much easier.",
        ),
    ),
)

TEACHING = Outline(
    "teaching",
    "Quality of teaching",
    "How has the teaching worked for you?",
    {
        "Clarity": (
            "I know what I am expected to learn each week.",
            "The examples in class make the theory clearer.",
            "The materials are easy to find and to follow.",
            "-I often leave class unsure what the main point was.",
            "The pace leaves me time to think.",
            "The assignments match what was taught.",
            "I understand how my work will be marked.",
        ),
        "Support": (
            "Feedback tells me what to do differently next time.",
            "The teacher notices when the class is lost.",
            "Questions are welcome in class.",
            "-Feedback comes too late to be of use.",
            "I can reach the teacher when I need to.",
            "Our suggestions change how the course is run.",
            "The teacher seems to care whether I learn.",
        ),
    },
    (
        Archetype(
            "Well served",
            0.45,
            (0.9, 1.0),
            "The teaching is clear to you, and help is there when you need it. Tell your teacher what "
            "works, so that it stays.",
        ),
        Archetype(
            "Clear but distant",
            0.32,
            (0.6, -0.9),
            "You can follow the course, but you miss feedback and contact. A specific question about one "
            "piece of your work is the quickest way to get both.",
        ),
        Archetype(
            "Wanting more structure",
            0.23,
            (-1.3, -0.1),
            "It is hard to tell what matters most in this course. Ask for each week’s main point, and for "
            "an example of good work.",
        ),
    ),
)

OUTCOMES = Outline(
    "outcomes",
    "Outcomes",
    "What have you got out of the course so far?",
    {
        "Knowledge": (
            "I could explain the main ideas to a newcomer.",
            "I can solve problems that were beyond me at the start.",
            "I can tell a sound argument in this field from a weak one.",
            "-I forget most of a topic once it has been assessed.",
            "I use the subject’s terms with confidence.",
            "I feel ready for the next course in this subject.",
            "I can read a new text in this field on my own.",
        ),
        "Relevance": (
            "I have already used something from the course elsewhere.",
            "I can see how this will help in my future work.",
            "The course has changed how I look at everyday things.",
            "-I cannot imagine needing any of this later.",
            "I now have a better idea of what I want to do.",
            "I notice the subject in the news.",
            "The course has been worth the hours that it took.",
        ),
    },
    (
        Archetype(
            "Putting it to use",
            0.42,
            (0.9, 1.1),
            "You have learnt the material and found uses for it. A project of your own would be a good next step.",
        ),
        Archetype(
            "Learnt, not yet used",
            0.33,
            (0.6, -0.9),
            "You know the material, but its use is not clear yet. Ask someone who works in the field "
            "where they meet these ideas.",
        ),
        Archetype(
            "Still finding your feet",
            0.25,
            (-1.3, -0.2),
            "The main ideas have not settled yet. Choose the one that the others build on, and work "
            "through it again with someone.",
        ),
    ),
)

OUTLINES = (MOTIVATION, HABITS, TEACHING, OUTCOMES)

# For a low, a middle and a high score. This part aims at scores too, so that its students are told them.
ADVISED = HABITS
ADVICE = {
    "Planning": (
        "Pick two fixed hours for this course next week, and write down what each is for.",
        "You plan when it matters. Try starting the next assignment on the day that it is set.",
        "Your plans carry you. Leave an hour free for what turns out to be harder than you thought.",
    ),
    "Depth": (
        "After each topic, close the book and explain it in three sentences of your own.",
        "Ask how each new idea follows from last week’s.",
        "You look for the reasons behind things. Try them on a problem that you have not seen.",
    ),
    "Company": (
        "Working alone suits you. When you are stuck for half an hour, ask a classmate.",
        "You can work either way. Use company for the topics that you find dullest.",
        "You learn by talking. Check now and then what you can do on your own.",
    ),
}
