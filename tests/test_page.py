"""The result page, in Chromium: as a file, and as a notebook's output."""

import shutil
from dataclasses import replace
from io import BytesIO
from textwrap import fill

import pytest
from conftest import need
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from test_browser import FLAGS

import rankedcoref
from rankedcoref.display._page import long_form, notebook_output, whole_page
from rankedcoref.display._sheet import Mark, Row, Sheet
from rankedcoref.display.html import show
from rankedcoref.document.model import Mention, from_words
from rankedcoref.resolver._explanations import reasons_for
from rankedcoref.resolver._paging import result_pieces

SCREENS = {
    "laptop": {"viewport": {"width": 1366, "height": 700}},
    "tablet": {"viewport": {"width": 820, "height": 900}, "has_touch": True},
    "phone": {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True},
    "phone on its side": {"viewport": {"width": 780, "height": 360}, "has_touch": True, "is_mobile": True},
}
TEXT = "Zoë Quill met Owen Marsh at the pier. He waved. She said that her brother had sold his boat to her."
FILLING = "The rain went on all day, and nothing whatever could be seen from the windows. " * 6
# What is wrong with the place of the chosen mention or of its reason, once the page has settled.
FAULTS = """async () => {
  for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
  const shows = (element, x, y) => element.contains(document.elementFromPoint(x, y));
  const whole = (element) => [...element.getClientRects()].every(
    (r) => shows(element, r.left + r.width / 2, r.top + 2) && shows(element, r.left + r.width / 2, r.bottom - 2));
  const reason = document.querySelector('.rc-chosen .rc-reason');
  return Object.entries({
    'the mention is hidden': !whole(document.querySelector('.rc-current')),
    'the reason is hidden': !whole(reason) || reason.scrollHeight > reason.clientHeight + 1,
    'the page is too wide': document.documentElement.scrollWidth > innerWidth,
  }).filter(([, found]) => found).map(([fault]) => fault);
}"""


@pytest.fixture(scope="module")
def browser():
    need(shutil.which("chromium"), "Install Chromium, and put `chromium` on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)


@pytest.fixture
def opened(browser):
    """Open some HTML. No page may ask for anything, or raise an error."""
    events = []

    def open_page(html, screen="laptop", **options):
        page = browser.new_page(**SCREENS[screen], **options)
        page.set_default_timeout(15_000)
        page.route("**", lambda route: (events.append(route.request.url), route.abort()))
        page.on("pageerror", lambda error: events.append(error))
        page.set_content(html)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert events == []


@pytest.fixture(scope="module")
def result():
    known = [("Zoë Quill", "She"), ("Owen Marsh", "He")]
    return rankedcoref.resolve(TEXT, must_link=known)


def book(chapters=150):
    """Ann is in every paragraph, and each has a guest of its own."""
    paragraph = f"Ann met Guest. {FILLING}He left her.\n\n"
    reason = "A reason may run to several sentences, and each must be seen in full. " * 5
    marks, last = [], len(paragraph) - len("He left her.\n\n")
    for n in range(chapters):
        at = n * len(paragraph)
        for chain, first, second in ((0, (0, 3), (8, 11)), (n + 1, (8, 13), (0, 2))):
            name = Mention(at + first[0], at + first[1])
            pronoun = Mention(at + last + second[0], at + last + second[1])
            marks += [Mark(name, chain, reason), Mark(pronoun, chain, reason, name)]
    rows = [Row(2 * chapters, "Ann", "person"), *(Row(2, f"Guest {n + 1}") for n in range(chapters))]
    return Sheet(paragraph * chapters, marks, rows)


def as_file(sheet):
    return whole_page(long_form(sheet, in_file=True), "A book")


def in_notebook(*outputs):
    return '<!doctype html><meta name="viewport" content="width=device-width">' + "<hr>".join(outputs)


def contrast(element):
    """The contrast ratio, as WCAG defines it, of the lightest and darkest pixels on the screen."""
    greys = Image.open(BytesIO(element.screenshot())).convert("L").getextrema()
    dark, light = (((grey / 255 + 0.055) / 1.055) ** 2.4 + 0.05 for grey in greys)
    return light / dark


def test_the_list_is_by_count_and_can_be_searched(opened, result):
    page = opened(result.to_html())
    rows = page.locator("li:visible")
    counts = [int(row.rpartition("×")[2]) for row in rows.all_inner_texts()]
    assert counts == sorted(map(len, result.chains), reverse=True) and len(set(counts)) > 1
    assert rows.first.inner_text().split()[1:4] == ["Zoë", "Quill", "person"]
    search = page.get_by_role("searchbox")
    search.fill("no such name")
    search.press("Enter")
    assert rows.count() == 0 and page.get_by_text("None found").is_visible()
    search.fill("quill ZOE")
    assert rows.count() == 1
    search.press("Enter")
    assert page.locator(".rc-lit").all_inner_texts() == [m.text for m in result.entities[0].mentions]


def test_an_entity_is_found_by_a_name_that_the_list_does_not_show(opened):
    sheet = book(2)
    page = opened(as_file(replace(sheet, rows=[Row(4, "Ann", "person", ["Nan"]), *sheet.rows[1:]])))
    page.get_by_role("searchbox").fill("nan")
    assert page.locator(".rc-name:visible").all_inner_texts() == ["Ann"]


@pytest.mark.parametrize("form", ["file", "notebook"])
def test_a_chosen_mention_gives_its_reason_and_marks_its_antecedent(opened, result, form):
    page = opened(result.to_html() if form == "file" else in_notebook(result._repr_html_()))
    reason = next(why for mention, why in reasons_for(result).items() if mention.text == "She")
    she, he = (page.locator(".rc-text").get_by_text(word, exact=True) for word in ("She", "He"))
    place = she.bounding_box()
    she.click()
    assert page.get_by_role("status").inner_text().partition("\n")[2] == reason.text
    assert page.locator(".rc-antecedent").all_inner_texts() == ["Zoë Quill"] and she.bounding_box() == place
    expect(he).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(page.get_by_role("option", selected=True)).to_contain_text("Zoë Quill")
    page.get_by_role("button", name="Antecedent").click()
    assert page.locator(".rc-current").inner_text() == "Zoë Quill"
    assert page.get_by_role("button", name="Later link").is_visible()  # a first mention has no antecedent
    page.get_by_role("button", name="Close").click()
    expect(he).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
    assert page.get_by_role("status").inner_text() == ""


@pytest.mark.parametrize(
    ("form", "screen"),
    [*(("file", screen) for screen in SCREENS), ("notebook", "laptop"), ("notebook", "phone")],
)
def test_the_mention_and_its_reason_are_both_in_view_all_through_a_book(opened, form, screen):
    page = opened(as_file(book()) if form == "file" else in_notebook(notebook_output(book())), screen)
    press = "click" if screen == "laptop" else "tap"

    def use(element, **options):
        getattr(element, press)(**options)
        assert page.evaluate(FAULTS) == []
        return page.get_by_role("status").locator("b").inner_text()

    if screen.startswith("phone"):
        page.locator("summary").tap()
    assert use(page.get_by_role("option", name="Ann")) == "Ann · 1 of 300"
    assert use(page.get_by_role("button", name="Previous")) == "Ann · 300 of 300"
    the_map = page.locator(".rc-map")
    for share in (0.3, 0.8):
        heading = use(the_map, position={"x": share * the_map.bounding_box()["width"], "y": 9})
        place = int(heading.split()[2])
        assert abs(place - share * 300) < 5
        for step in (1, 2):
            assert use(page.get_by_role("button", name="Next")) == f"Ann · {place + step} of 300"


def test_a_mention_at_the_foot_of_a_phone_moves_clear_of_its_reason(opened):
    page = opened(as_file(book(5)), "phone")
    mention = page.locator(".m").nth(9)
    mention.evaluate("e => e.scrollIntoView({block: 'end'})")
    mention.tap()
    assert page.evaluate(FAULTS) == []


def test_a_phones_open_list_is_over_the_panel_and_folds_when_a_mention_is_chosen(opened):
    sheet = book(20)
    page = opened(as_file(replace(sheet, marks=[replace(m, reason=FILLING) for m in sheet.marks])), "phone")
    page.locator("summary").tap()
    page.locator(".m").first.tap()
    assert page.evaluate(FAULTS) == [] and page.locator("li:visible").count() == 0
    page.locator("summary").tap()
    uppermost = "e => e.contains(document.elementFromPoint(99, e.getBoundingClientRect().bottom - 2))"
    assert page.get_by_role("listbox").evaluate(uppermost)


@pytest.mark.parametrize("screen", ["laptop", "phone"])
def test_choosing_an_entity_keeps_the_readers_place_if_it_is_mentioned_there(opened, screen):
    page = opened(as_file(book(20)), screen)
    page.locator(".rc-text p").nth(12).evaluate("e => e.scrollIntoView({block: 'center'})")
    for name, places in (("Ann", range(18, 27)), ("Guest 20", [1])):
        if screen == "phone":
            page.locator("summary").tap()
        page.get_by_role("option", name=name).click()
        assert int(page.get_by_role("status").inner_text().partition("·")[2].split()[0]) in places
        assert page.evaluate(FAULTS) == []


@pytest.mark.parametrize("part", [".rc-map", ".rc-reason"])
def test_the_keys_still_work_after_a_click_in_the_panel(opened, part):
    page = opened(as_file(book(3)))
    page.get_by_role("option", name="Ann").click()
    page.locator(part).click(position={"x": 1, "y": 9})
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("status")).to_contain_text("Ann · 2 of 6")


def test_a_screen_reader_meets_neither_reasons_nor_numbers_in_the_text(opened):
    page = opened(as_file(book(1)))
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    heard = str([(node["role"], node.get("name")) for node in tree if not node["ignored"]])
    assert "The rain" in heard and "A reason" not in heard and "subscript" not in heard


def test_a_name_written_from_right_to_left_does_not_reorder_the_panel(opened):
    page = opened(as_file(Sheet("שרה", [Mark(Mention(0, 3), 0, "To “שרה” (0.95).")], [Row(1, "שרה")])))
    page.locator(".m").click()
    next_is_to_the_right = """e => {
      const next = new Range();
      next.selectNode(e.nextSibling);
      return next.getBoundingClientRect().left >= e.getBoundingClientRect().right - 1;
    }"""
    names = page.get_by_role("status").get_by_text("שרה").all()
    assert [name.evaluate(next_is_to_the_right) for name in names] == [True, True]


def test_the_map_shows_where_the_mentions_fall(opened):
    page = opened(as_file(book(10)))
    page.get_by_role("option", name="Guest 8").click()
    bars = page.locator(".rc-map path").first.evaluate("e => [e.getBBox().x, e.getBBox().width]")
    assert 700 <= bars[0] < sum(bars) <= 800


def test_the_keyboard_does_everything_with_few_tab_stops(opened):
    page = opened(as_file(book()))
    stops = []
    for _ in range(5):
        page.keyboard.press("Tab")
        stops.append(page.evaluate("document.activeElement.role ?? document.activeElement.localName"))
    assert stops == ["summary", "input", "option", "group", "body"]
    page.get_by_role("searchbox").focus()
    for keys, heading in [
        ("ArrowDown ArrowDown Enter", "Guest 1 · 1 of 2"),
        ("ArrowRight", "Guest 1 · 2 of 2"),
        ("Tab ArrowDown", "Ann · 2 of 300"),
        ("ArrowLeft ArrowLeft", "Ann · 300 of 300"),
        ("ArrowUp", "Guest 150 · 2 of 2"),
    ]:
        for key in keys.split():
            page.keyboard.press(key)
        assert page.get_by_role("status").locator("b").inner_text() == heading
    page.keyboard.press("Escape")
    assert page.locator(".rc-lit").count() == 0
    page.keyboard.press("Enter")  # it goes on from where the reader is
    assert int(page.locator(".rc-current").get_attribute("data-at")) > 950


@pytest.mark.parametrize("form", ["file", "notebook", "show"])
def test_finding_and_copying_pass_over_the_numbers(opened, result, form):
    forms = {"file": result.to_html(), "notebook": result._repr_html_(), "show": show(result.document).html}
    page = opened(forms[form])
    assert page.evaluate("find('Zoë Quill met Owen Marsh at')")
    copy = "e => (getSelection().selectAllChildren(e), getSelection().toString())"
    assert page.locator(".rc-text").evaluate(copy).strip() == TEXT


def test_numbers_that_meet_are_set_apart_and_crossing_mentions_are_whole(opened):
    spans = {11: Mention(4, 11), 13: Mention(0, 11), 0: Mention(8, 16)}
    marks = [Mark(mention, chain, f"Chain {chain + 1}.") for chain, mention in spans.items()]
    page = opened(as_file(Sheet("red old cat flap", marks, [Row(1, "A cat")] * 14)))
    drawn = "all => all.map(e => getComputedStyle(e, '::after').content.split('\"')[1])"
    assert page.locator("sub").evaluate_all(drawn) == ["12", ",14", "1"]
    page.get_by_text("flap").last.click()
    assert "".join(page.locator(".rc-current").all_text_contents()) == "cat flap"
    assert page.get_by_role("status").inner_text().endswith("1 of 1\nChain 1.")


def test_wrapped_lines_fill_the_window(opened):
    page = opened(rankedcoref.resolve(fill(f"{TEXT} {FILLING}", 60)).to_html())
    assert page.locator(".rc-text").inner_text() == f"{TEXT} {FILLING.strip()}"


@pytest.mark.parametrize("screen", ["laptop", "phone"])
def test_without_scripts_the_list_and_the_reasons_can_be_read(opened, result, screen):
    page = opened(result.to_html(), screen, java_script_enabled=False)
    assert page.locator("li:visible").count() == len(result.chains)
    assert page.locator("button, input").count() == 0
    she = page.get_by_text("She", exact=True)
    she.click()
    assert "Zoë Quill" in she.evaluate("e => getComputedStyle(e, '::after').content")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_everything_stands_out_in_either_scheme(opened, result, scheme):
    page = opened(result.to_html(), color_scheme=scheme)
    paper = Image.open(BytesIO(page.screenshot())).convert("L").getpixel((2, 2))
    assert (paper < 50) == (scheme == "dark")
    page.get_by_text("She", exact=True).click()
    for part in (".rc-lit:not(.rc-current, .rc-antecedent)", ".m:not(.rc-lit)", "li small", ".rc-reason"):
        assert contrast(page.locator(part).first) >= 4.5, part


def test_the_documents_of_one_file_take_turns_in_the_panel(opened, result):
    empty = rankedcoref.resolve("Rain fell.")
    page = opened(whole_page([piece for r in (result, empty, result) for piece in result_pieces(r)], "Three"))
    first, second, third = page.locator(".rc-result").all()
    expect(second).to_contain_text("No chains")
    for chosen, other in ((first, third), (third, first)):
        chosen.get_by_text("He", exact=True).click()
        assert chosen.locator(".rc-lit").count() > 0 == other.locator(".rc-lit").count()
        assert page.evaluate(FAULTS) == []


def test_the_outputs_of_one_notebook_leave_each_other_alone(opened, result):
    page = opened(in_notebook(result._repr_html_(), notebook_output(book(3)), result._repr_html_()))
    outputs = page.locator(".rc-result").all()
    outputs[0].get_by_role("option", name="Owen").click()
    outputs[1].get_by_role("option", name="Ann").click()
    page.keyboard.press("ArrowRight")
    assert [output.locator(".rc-current").all_inner_texts() for output in outputs] == [
        ["Owen Marsh"],
        ["her"],
        [],
    ]
    assert [output.locator(".rc-panel").count() for output in outputs] == [1, 1, 1]


@pytest.mark.parametrize("screen", ["laptop", "phone"])
def test_against_a_key_the_errors_are_stepped_through_like_an_entity(opened, screen):
    key = from_words([["Ann", "met", "Eve", "."], ["She", "smiled", "."]], chains=[[(2, 3), (4, 5)]])
    result = rankedcoref.resolve("Ann met Eve. She smiled.", must_link=[("Ann", "She")])
    page = opened(result.to_html(key=key), screen)
    if screen == "phone":
        page.locator("summary").tap()
    expect(page.locator(".rc-note")).to_contain_text("1 wrong link (✗) and 1 missing link (+)")
    page.get_by_role("option", name="wrong link").click()
    marked = [page.locator(f".rc-{role}").inner_text() for role in ("current", "antecedent", "wanted")]
    assert marked == ["She", "Ann", "Eve"]
    expect(page.get_by_role("status")).to_contain_text("the key does not put “She” with “Ann”")
    assert len({button.bounding_box()["y"] for button in page.get_by_role("button").all()}) == 1
    page.get_by_role("button", name="Key").click()
    expect(page.get_by_role("status")).to_contain_text("The result has “Eve” in no chain")
