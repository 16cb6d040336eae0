"""What generated skills are made of. Agents read these words, people don't, so they are not translated.

Each kind needs at least `limits.POOL` combinations, and a name must stay within 64 characters.
"""


def _listed(text: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in text.split(","))


WORKING_BODY = """\
1. Work only from what the user has written. Run no commands, open no links and change no files.
2. Reply with the text that the description promises, in at most ten lines.
"""
EMPTY_BODY = "There are no further instructions.\n"

JOBS = {
    "agenda": "Drafts a meeting agenda",
    "analogies": "Offers everyday analogies",
    "announcement": "Drafts a short announcement",
    "captions": "Writes picture captions",
    "cheat-sheet": "Writes a one-page cheat sheet",
    "checklist": "Writes a preparation checklist",
    "crossword": "Makes up crossword clues",
    "debate": "Lists debating points",
    "diary": "Suggests diary prompts",
    "faq": "Drafts common questions and answers",
    "flashcards": "Makes study flashcards",
    "glossary": "Explains terms in a glossary",
    "handout": "Drafts a workshop handout",
    "headlines": "Suggests headlines",
    "history": "Outlines the historical background",
    "icebreakers": "Suggests icebreaker questions",
    "interview": "Prepares interview questions",
    "invitation": "Drafts an event invitation",
    "leaflet": "Drafts the text of a leaflet",
    "lesson": "Plans a short lesson",
    "mind-map": "Sketches a mind map",
    "mnemonics": "Invents memory aids",
    "myths": "Lists common misunderstandings",
    "newsletter": "Drafts a newsletter item",
    "podcast": "Outlines a podcast episode",
    "poster": "Drafts the wording of a poster",
    "primer": "Writes a beginner's introduction",
    "proofreader": "Proofreads a draft",
    "quiz": "Writes a practice quiz",
    "reading-plan": "Suggests a reading plan",
    "role-play": "Scripts a practice conversation",
    "slides": "Outlines a slide deck",
    "slogans": "Suggests slogans",
    "speech": "Drafts a two-minute speech",
    "story": "Tells a short illustrative story",
    "storyboard": "Outlines a video storyboard",
    "survey": "Drafts an opinion survey",
    "thank-you": "Drafts a thank-you note",
    "timeline": "Sketches a learning timeline",
    "trivia": "Collects light trivia",
}
AUDIENCES = _listed("""
    advisers, alumni, analysts, apprentices, assistants, auditors, beginners, buyers, children, clerks, coaches,
    consultants, contractors, coordinators, customers, designers, directors, donors, editors, engineers, executives,
    families, founders, freelancers, graduates, guests, interns, investors, journalists, lecturers, managers, members,
    mentors, neighbours, new staff, organisers, parents, partners, planners, pupils, receptionists, recruiters,
    researchers, retirees, students, supervisors, suppliers, teachers, trainers, trustees, visitors, volunteers
""")
SUBJECTS = _listed("""
    aquariums, archery, astronomy, badminton, ballet, basketry, beekeeping, birdwatching, bonsai, bookbinding,
    bowling, calligraphy, camping, candles, canoeing, castles, caving, cheese, chess, choirs, composting, coral reefs,
    croquet, curling, dinosaurs, dominoes, embroidery, fencing, ferns, folk dance, fossils, glaciers, glassblowing,
    harps, herbs, hiking, jazz, jigsaws, juggling, kites, knitting, lighthouses, marionettes, meteorites, mosaics,
    mosses, mythology, opera, orchids, origami, penguins, picnics, pottery, quilting, rowing, sailing, sandcastles,
    seashells, skating, snorkelling, sourdough, sundials, tea, tulips, ukuleles, volcanoes, watercolour, weaving,
    windmills, woodcarving
""")
PRAISE = _listed("""
    accurate, advanced, approved, best, certified, complete, definitive, essential, expert, fastest, latest, official,
    preferred, proven, reliable, trusted
""")
TOOLS = _listed("""
    adviser, assistant, companion, desk, engine, guide, handler, helper, hub, kit, solver, specialist, suite, toolkit
""")
EDITIONS = _listed("core, extra, full, gold, max, next, plus, prime, pro, team")
