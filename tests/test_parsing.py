import textwrap
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from ilp_eci.annotate import parsing
from ilp_eci.annotate.cuts import LONGEST_SENTENCE
from ilp_eci.annotate.parsing import dictionary, english, parse, parse_all
from ilp_eci.annotate.spacing import shows_as_space
from ilp_eci.annotate.tokenizing import words_of_text
from ilp_eci.neural.pretrained import pieces_of

TITLE = "Flood at the café"
STORY = (
    "The well-known dam overflowed (twice), so police ordered an evacuation of Market Street "
    'and Mill Lane. The mayor\'s office said the "main" pump had failed because of a fire - the '
    "third since May 12. Traffic stopped."
)
CLEAN = f"{TITLE}\n\n{STORY}"


def swapped(*pairs):
    text = CLEAN
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return text


def wrapped(width, prefix=""):
    return f"{TITLE}\n\n" + textwrap.indent(textwrap.fill(STORY, width), prefix)


VARIANTS = {
    "emphasis": swapped(("twice", "**twice**"), ("mayor", "_mayor_"), ("stopped", "***stopped***")),
    "code": swapped(("main", "`main`"), ("Traffic", "`` Traffic ``"), ("dam", "~~dam~~")),
    "links": swapped(
        ("twice", '[twice](http://a.example/b_(c) "Twice over")'),
        ("Mill Lane", "[*Mill* Lane][1]"),
        ("stopped.", "stopped[^a]. ![A map](map.png)\n\n[1]: http://a.example\n\n[^a]:"),
    ),
    "html": swapped(
        ("main", '<a href="x">main</a>'), ("of a", "of&nbsp;a<!-- b -->"), ("(", "\\(")
    ),
    "heading": f"## {TITLE} ##\n{STORY}",
    "underlined": f"{TITLE}\n=====\n{STORY}\n\n* * *\n",
    "front matter": f"---\ntitle: Fire\ntags:\n  - rain\n---\n{CLEAN}",
    "fence": f"{TITLE}\n```sh\nrm fire\n\nexit\n```\n{STORY}",
    "list": f"- [x] {TITLE}\n  1. {STORY}",
    "table": f"|{TITLE}|{STORY}|\n|:--|--:|\n",
    "quote": wrapped(50, "> "),
    "indented": wrapped(60, "    ").replace("\n", "\r\n"),
    "hyphenated": swapped(("evacuation", "evac-\nuation"), ("well-", "well-\r\n")),
    "soft hyphens": swapped(("evacuation", "e\xadvac\xad\nuation")),
    "ligatures": swapped(("ffi", "\ufb03"), ("fl", "\ufb02"), ("fi", "\ufb01")),
    "curly": swapped(("'", "’"), ('"main"', "“main”")),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "emoji": swapped(("Flood ", "🌊 Flood🇫🇷"), ("Lane.", "Lane 👩🏽\u200d🚒."), ("fire", "fire⚠️")),
    "colours": swapped(("stopped", "\x1b[31mstopped\x1b[0m")),
}


def spelled(words, **_):
    """A tokenizer whose pieces show exactly what it was given."""
    return {"input_ids": [[word] for word in words]}


def as_models_see(text):
    document = parse(text)
    pieces = pieces_of(spelled, document, range(len(document.sentences)))
    return [token._replace(start=0, end=0) for token in document.tokens], pieces


def words(text):
    found = words_of_text(english(), text, dictionary)
    return [english().vocab.strings[each] for each in found.hashes.tolist()], found


@pytest.mark.parametrize("text", VARIANTS.values(), ids=VARIANTS)
def test_a_text_as_people_save_it_reads_like_the_clean_one(pipeline, text):
    def links(graph):
        return [(link.cause.label, link.effect.label, link.confidence) for link in graph.links]

    assert as_models_see(text) == as_models_see(CLEAN)
    assert links(pipeline(text)) == links(pipeline(CLEAN)) != []


def test_no_width_of_wrapping_changes_a_word_or_a_paragraph():
    expected, clean = words(CLEAN)
    for width in range(20, 133):
        found, places = words(wrapped(width))
        assert found == expected, width
        assert places.spaces.tolist() == clean.spaces.tolist(), width
        assert places.opens_block.tolist() == clean.opens_block.tolist(), width


def test_offsets_index_the_text_as_it_was_given():
    text = "🔥 **Fire**, the cafe\u0301's [\ufb02ood](x.html) and evac-\nuation"
    assert [(token.text, text[token.start : token.end]) for token in parse(text).tokens] == [
        *((word, word) for word in ["Fire", ",", "the"]),
        ("café", "cafe\u0301"),
        ("'s", "'s"),
        ("flood", "\ufb02ood"),
        ("and", "and"),
        ("evacuation", "evac-\nuation"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "It took 2*3*4 s, or a * b, in max_pool_size and *.log files.*",
        "Load rose ~5% to ~9% for <unknown> users, R&D; so a<b and c>d.",
        ">5% of calls failed in C# and AT&T",
        "He said ``stop'' and ``go'' to `us' and `them'.",
        "[Update]: resolved",
        "    An indented paragraph.\n\n\tAnd another.",
        "short- and long-term, short-\nand long-term",
    ],
)
def test_plain_text_keeps_everything(text):
    assert "".join(words(text)[0]) == "".join(text.split())


@pytest.mark.parametrize("rule", ["---", "~~~~~~", "*****"])
def test_rules_do_not_swallow_the_prose_between_them(rule):
    assert words(f"{rule}\nRain fell\n{rule}\nIt froze\n```\nSnow")[0] == [
        *("Rain", "fell", "It", "froze", "Snow")
    ]


def test_given_sentences_keep_their_markup():
    document = parse("*Rain* fell.It ’froze\n🔥", sentences=[(0, 12), (12, 23)])
    assert [(token.text, token.sentence) for token in document.tokens] == [
        *((word, 0) for word in ["*", "Rain", "*", "fell", "."]),
        *((word, 1) for word in ["It", "'", "froze", "🔥"]),
    ]


@pytest.mark.parametrize("unit", ["the river rose and the town flooded ", "a , ", "x . "])
def test_no_sentence_is_too_long(unit):
    document = parse(unit * (500 // len(unit.split())))
    assert len(document.tokens) > 490
    assert max(map(len, document.sentences)) <= LONGEST_SENTENCE


def test_a_run_without_stops_is_cut_where_a_sentence_seems_to_start():
    clause = "The river rose over banks " + "and fields " * 20
    document = parse(clause * 8)
    assert document.tokens[135].sentence != document.tokens[134].sentence


@pytest.mark.parametrize("unit", ["a", "!*(", "a.", "'s"])
def test_a_string_without_spaces_makes_few_words(unit):
    text = f"It failed {unit * 20_000} twice"
    found, places = words(text)
    assert len("".join(found)) < 100
    assert (found[-1], places.ends[-1]) == ("twice", len(text))


@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_a_long_text_is_parsed_in_pieces(monkeypatch, gap):
    monkeypatch.setattr(parsing, "_WORDS_AT_ONCE", 40)
    text = gap.join(["The quake caused a fire."] * 30)
    document = parse(text)
    assert [text[slice(*span)] for span in document.sentence_spans] == [text[:24]] * 30
    assert all(document.tokens[token.head].sentence == token.sentence for token in document.tokens)
    assert {document.tokens[token.head].text for token in document.tokens[1::6]} == {"caused"}


def test_a_parse_does_not_depend_on_its_batch(monkeypatch):
    monkeypatch.setattr(parsing, "_WORDS_AT_ONCE", 100)
    texts = ["Fire", "", CLEAN, " \n", STORY * 4, "Rain fell.", "🔥"]
    together = parse_all((text, "", None) for text in texts)
    assert [each.tokens for each in together] == [parse(text).tokens for text in texts]


def test_spacy_is_loaded_afresh_only_when_it_has_seen_too_many_words(monkeypatch):
    cleared = []
    monkeypatch.setattr(english, "cache_clear", lambda: cleared.append(True))
    monkeypatch.setattr(parsing, "_LARGEST_VOCABULARY", len(english().vocab))
    parse("Job c0ffee17 failed.")
    assert not cleared
    parse("Fire")
    assert cleared


fragments = st.sampled_from(
    [
        *"*_`~[]()<>|\\!#-&;:.\"' \n\r\t\f\xad\u0301\ufb01\u200b🔥é",
        *("fire", "co", "\n\n", "```\n", "---\n", "|a|b|\n|-|-|\n", "[a](b c)", "[^a]", "&amp;"),
        *("> ", "1. ", "<b>", "<br>", "-\n", "\x1b[0m", "[a]: b.c\n", "**"),
    ]
)


@seed(0)
@settings(max_examples=600, deadline=None, database=None)
@given(st.lists(fragments | st.text(max_size=2), max_size=20).map("".join))
def test_any_text_gives_words_in_order_with_the_spaces_that_the_encoder_sees(text):
    found, places = words(text)
    spans = list(zip(places.starts.tolist(), places.ends.tolist(), strict=True))
    for word, (start, end) in zip(found, spans, strict=True):
        assert 0 <= start < end <= len(text)
        assert word.split() == [word]
        if text[start:end].isascii() and text[start:end].isalnum():
            assert word == text[start:end]
    for ((_, end), (start, _)), spaced in zip(pairwise(spans), places.spaces, strict=False):
        assert end <= start
        assert shows_as_space(text[end:start]) == spaced
