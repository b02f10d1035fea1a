import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ilp_eci
from ilp_eci import CausalGraph, IlpEciError
from ilp_eci.limits import MAX_CHARACTERS, MAX_EVENTS

STORY = 'Engineers closed the town\'s bridge because a "main" cable had snapped. Traffic stopped.'


def named(graph):
    return {(link.cause.text, link.effect.text) for link in graph.links}


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("The quake caused a fire.", ("quake", "fire")),
        ("The fire was caused by an explosion.", ("explosion", "fire")),
        ("The pilot ejected because the engine failed.", ("failed", "ejected")),
        ("Two men were arrested after the robbery.", ("robbery", "arrested")),
    ],
)
def test_a_plain_statement_gives_its_link_in_the_right_direction(pipeline, text, link):
    assert named(pipeline(text)) == {link}


@pytest.mark.parametrize(
    "variant",
    [
        STORY.replace("bridge ", "bridge\r\n"),
        STORY.replace(" ", "\u00a0"),
        STORY.replace(" ", "  "),
        STORY.replace("'", "’").replace('"main"', "“main”"),
        STORY.replace("snapped", "\x1b[31msnapped\x1b[0m"),
        "\ufeff\n\n" + STORY + "\n",
    ],
)
def test_layout_and_typography_change_nothing(pipeline, variant):
    assert repr(pipeline(variant).links) == repr(pipeline(STORY).links) != "[]"


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from(
            ["fire", "so", "because", "as", "but", "fell", ".", "\n", "\n\n", "- ", "🔥"]
        )
        | st.text(max_size=4),
        max_size=25,
    ).map(" ".join)
)
def test_any_text_gives_exact_offsets_and_survives_json(pipeline, text):
    graph = replace(pipeline, assume_english=True)(text)
    assert graph.text == text
    assert all(text[event.start : event.end] == event.text for event in graph.events)
    assert all(0 <= link.confidence <= 1 and link.reasons for link in graph.links)
    assert CausalGraph.from_dict(json.loads(json.dumps(graph.to_dict()))) == graph


def test_given_events_are_used_as_given(pipeline):
    graph = pipeline("The big quake caused a fire.", events=[(23, 26), (4, 13)])
    assert [event.text for event in graph.events] == ["big quake", "fir"]
    assert pipeline("The quake caused a fire.", events=[]).events == []


@pytest.mark.parametrize("span", [(5, 2), (-1, 3), (4, 99), (3, 4)])
def test_an_impossible_event_is_refused(pipeline, span):
    with pytest.raises(IlpEciError, match=f"the event at {span[0]}–{span[1]}"):
        pipeline("The quake struck.", events=[span])


def test_input_past_the_limits_is_refused(pipeline):
    with pytest.raises(IlpEciError, match="characters, and the limit"):
        pipeline("a" * (MAX_CHARACTERS + 1))
    with pytest.raises(IlpEciError, match="events, and the limit"):
        pipeline("a" * 2000, events=[(i, i + 1) for i in range(MAX_EVENTS + 1)])


def test_load_takes_constraints_and_weights():
    weights = ilp_eci.Weights(f=0.35)
    (link,) = ilp_eci.load(constraints=["locality"], weights=weights)(
        "The quake caused a fire."
    ).links
    assert link.reasons[1:] == ("locality +0.70: involves the first sentence",)
    with pytest.raises(IlpEciError, match="Unknown constraint family 'local'"):
        ilp_eci.load(constraints="local")
