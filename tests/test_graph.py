import networkx as nx
import pytest

from ilp_eci import CausalGraph, Event, IlpEciError, Link, Polarity
from ilp_eci.annotate.labels import label
from tests.documents import marked

NAMES = ["rain", "slide", "jam", "wall", "flood", "mudslide", "delay"]
CHAINS = [0, 1, 2, 3, 4, 1, 5]
SENTENCES = [0, 0, 0, 1, 1, 2, 2]
EVENTS = {
    name: Event(n, n, n + 1, name, sentence, chain, name)
    for n, (name, sentence, chain) in enumerate(zip(NAMES, SENTENCES, CHAINS, strict=True))
}


def graph_of(*statements):
    links = [
        Link(EVENTS[cause], EVENTS[effect], float(confidence), (), Polarity(polarity))
        for cause, polarity, effect, confidence in map(str.split, statements)
    ]
    return CausalGraph("id", "abcdefg", list(EVENTS.values()), links, [(0, 3), (3, 5), (5, 7)])


def labels(events):
    return [event.label for event in events]


def test_a_link_is_shown_once_by_the_mentions_that_share_a_sentence():
    graph = graph_of("rain causes slide 0.6", "rain causes mudslide 0.9")
    assert [link.confidence for link in graph.merged_links] == [0.6]
    assert labels(graph.merged_events[1].mentions) == ["slide", "mudslide"]


def test_roots_and_consequences_run_through_coreference_and_only_along_causes():
    graph = graph_of(
        "rain causes slide 0.9",
        "mudslide causes delay 0.9",
        "wall prevents delay 0.9",
        "flood denied delay 0.9",
    )
    assert labels(graph.root_causes(EVENTS["delay"])) == ["rain"]
    assert labels(graph.consequences(graph.merged_events[0])) == ["slide", "delay"]
    assert graph.consequences(EVENTS["wall"]) == graph.root_causes(EVENTS["rain"]) == []


def test_a_loop_is_a_root_cause():
    loop = ["rain causes slide 1", "slide causes jam 1", "jam causes rain 1"]
    graph = graph_of(*loop, "jam causes delay 1")
    assert labels(graph.root_causes(EVENTS["delay"])) == ["rain", "slide", "jam"]


def test_another_graphs_event_is_refused():
    with pytest.raises(IlpEciError, match="not an event of"):
        graph_of().consequences(Event(0, 0, 1, "other", 0, 0, "other"))


def test_networkx_gets_merged_events_and_polarity():
    network = graph_of("rain causes mudslide 0.9", "wall prevents flood 0.7").to_networkx()
    assert len(network) == 6
    assert nx.get_edge_attributes(network, "polarity") == {(0, 1): "causes", (3, 4): "prevents"}


def test_above_keeps_the_confident_links():
    graph = graph_of("rain causes slide 0.5", "slide causes jam 0.7")
    assert graph.above(0.7).links == graph.links[1:]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The quake [destroyed] forty homes on Sunday.", "quake destroyed forty homes"),
        ("The pump did not [start] because it was wet.", "pump did not start"),
        ("We saw a sharp [rise] in grain prices.", "sharp rise in grain prices"),
        ("The match was [postponed] after the storm.", "match was postponed"),
        ("A landslide, which [blocked] the road, fell.", "landslide blocked road"),
        ("The plant [shut] down on Monday.", "plant shut down"),
        ("No data was [lost].", "No data was lost"),
        ("The strike forced the airline to [cancel] flights.", "airline cancel flights"),
    ],
)
def test_an_event_reads_on_its_own(text, expected):
    document = marked(text)
    assert label(document, document.mentions[0]) == expected
