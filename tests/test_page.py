import shutil
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import ilp_eci
from ilp_eci import Event
from tests.graphs import HOSTILE, chain_of, crowded, graph_of, storm
from tests.long_graphs import long_report


@pytest.fixture(scope="module")
def browser(need):
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    program = need(Path(found) if found else None, "Chromium", "install it and put it on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    """Every test also checks that the page logs no error and asks for nothing."""
    page = browser.new_page(viewport={"width": 1300, "height": 760}, offline=True)
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda sent: sent.url.startswith("file:") or trouble.append(sent.url))
    yield page
    page.close()
    assert not trouble


@pytest.fixture
def show(page, tmp_path):
    def open_page(*graphs):
        ilp_eci.write(graphs, tmp_path / "page.html")
        page.goto((tmp_path / "page.html").as_uri())

    return open_page


def texts(page, selector):
    return page.locator(f"{selector} >> visible=true").all_text_contents()


def boxes(page, selector):
    script = "all => all.map(each => each.getBoundingClientRect().toJSON())"
    return page.locator(selector).evaluate_all(script)


def overlap(a, b):
    across = a["left"] < b["right"] and b["left"] < a["right"]
    return across and a["top"] < b["bottom"] and b["top"] < a["bottom"]


def test_a_link_shows_its_evidence(page, show):
    show(storm())
    page.click(".link[data-link='0']")
    assert texts(page, ".claim") == ["🌊 storm hit the café causes flood of the town"]
    assert texts(page, "blockquote") == ["The 🌊 storm hit the café.", "The flood of the town."]
    assert texts(page, ".text :is(.as-cause, .as-effect)") == ["storm", "flood"]
    assert "discourse: 'because' requires a link" in texts(page, ".reasons li")
    expect(page.locator(".content")).to_contain_text("Confidence 0.90")


def test_polarity_is_spelled_out(page, show):
    show(storm())
    assert texts(page, ".tag") == ["prevents", "denied"]
    page.click(".denied .tag")
    assert texts(page, ".claim") == ["🌊 storm hit the café did not cause power cut"]


@pytest.mark.parametrize("event", [".node[data-event='1']", "mark:text-is('flooding')"])
def test_an_event_shows_its_links_and_mentions(page, show, event):
    show(storm())
    page.click(event)
    assert texts(page, ".text .as-event") == ["flood", "flooding"]
    assert texts(page, ".content :is(h3, .row)") == [
        "Causes",
        "🌊 storm hit the café causes flood of the town 0.90",
        "Effects",
        "Prevented or denied",
        "flood of the town prevents fire 0.60",
    ]


def test_the_keyboard_reaches_everything(page, show):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    show(storm())
    press("Tab", "Tab", "End", "Enter")
    assert texts(page, ".claim") == ["meeting"]
    press("Tab", "Tab", "Tab", "Tab", "ArrowRight", "Space")
    expect(page.locator(":focus")).to_have_accessible_name(
        "🌊 storm hit the café causes flood of the town, confidence 0.90"
    )
    expect(page.locator(":focus")).to_have_attribute("aria-pressed", "true")
    expect(page.locator(":focus .line")).to_have_css("stroke-width", "4px")
    press("Tab", "Tab", "Tab", "Tab", "Enter")
    assert texts(page, ".claim") == ["flood of the town"]
    expect(page.locator(".content")).to_be_focused()
    press("Escape")
    assert len(texts(page, ".row")) == 4


def test_the_slider_hides_links_and_what_only_they_hold(page, show):
    show(storm())
    page.click(".denied .tag")
    page.get_by_role("slider").fill("0.7")
    assert texts(page, ".details h2") == ["Links: 2 of 4"]
    assert (len(texts(page, ".link")), len(texts(page, ".node"))) == (2, 4)
    page.get_by_role("slider").fill("1")
    assert texts(page, ".content") == ["No link is this confident."]


def test_the_index_leads_to_each_document(page, show):
    show(storm(), graph_of([], id="b.txt"), replace(storm(id="c.txt", status="slow"), links=[]))
    assert (texts(page, "h1"), texts(page, ".notice")) == (["a.txt"], [])
    page.get_by_role("link", name="b.txt").click()
    expect(page.get_by_text("No events were found")).to_be_visible()
    page.get_by_role("link", name="c.txt").press("Enter")
    expect(page.get_by_text("No causal links were found")).to_be_visible()
    expect(page.get_by_role("note")).to_contain_text("not proven optimal (slow)")
    page.go_back()
    expect(page).to_have_title("b.txt – causal links")


def test_sixty_events_can_be_read_and_found(page, show):
    show(crowded())
    assert len(boxes(page, ".node")) == 60
    assert not any(overlap(*two) for two in combinations(boxes(page, ":is(.node, .tag) rect"), 2))
    assert min(box["height"] for box in boxes(page, ".node text")) >= 10
    page.click(".row:has-text('59')")
    for pane in ".text", ".canvas":
        expect(page.locator(f"{pane} .as-effect")).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Fit").click()
    assert page.locator(".canvas").evaluate("pane => pane.scrollHeight <= pane.clientHeight")
    fitted = boxes(page, ".node")[0]["width"]
    page.get_by_role("button", name="Zoom in").click()
    assert boxes(page, ".node")[0]["width"] > fitted


def test_an_event_of_a_large_graph_is_found_in_each_part(page, show):
    show(long_report(150))
    page.click(".text mark >> nth=0")
    assert page.locator(".node.repeated.as-event").count() > 1
    page.click(".row >> nth=-1")
    for end in ".as-cause", ".as-effect":
        expect(page.locator(f".canvas g:has(> .link[aria-pressed=true]) > {end}")).to_have_count(1)
    expect(page.locator(".canvas .as-cause")).to_have_count(1)
    expect(page.locator(".legend")).to_contain_text("drawn more than once")


def test_a_narrow_window_does_not_scroll_sideways(page, show):
    page.set_viewport_size({"width": 340, "height": 700})
    show(crowded(), storm(id="long" * 40))
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert not any(overlap(*two) for two in combinations(boxes(page, "#document-1 section"), 2))


def test_overlapping_events_are_each_marked(page, show):
    graph = storm()
    wide = Event(7, 4, 15, graph.text[4:15], 0, 6, "wide")
    show(replace(graph, events=[*graph.events, wide]))
    assert texts(page, ".text") == [graph.text]
    page.click("mark:text('hit')")
    assert "".join(texts(page, ".text .as-event")) == "🌊 storm hit"
    page.click("mark:text-is('storm')")
    assert texts(page, ".text .as-event") == ["storm"]


def test_markup_in_the_text_is_never_run(page, show):
    show(chain_of(HOSTILE, HOSTILE[0]), storm(id=HOSTILE[1]))
    page.click(".row >> nth=0")
    assert texts(page, ".claim") == [f"{HOSTILE[0]} causes {HOSTILE[1]}"]
    assert texts(page, "h1") == [HOSTILE[0]]
    assert page.evaluate("[window.injected, document.images.length]") == [None, 0]


def test_a_notebook_gets_the_page_in_a_sandbox(page):
    page.set_content(storm(id=HOSTILE[1])._repr_html_())
    expect(page.locator("iframe")).to_have_attribute("sandbox", "allow-scripts")
    frame = page.frame_locator("iframe")
    frame.locator(".prevents .tag").click()
    expect(frame.locator(".claim")).to_have_text("flood of the town prevents fire")
    expect(frame.locator("nav")).to_be_hidden()
