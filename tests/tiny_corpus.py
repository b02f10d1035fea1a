"""A made-up corpus in the layout of the EventStoryLine repository."""

import json
import shutil
from itertools import product

from ilp_eci.resources import catalogue

DISASTERS = {
    "1": "storm", "3": "fire", "4": "quake", "12": "flood", "20": "blast", "37": "crash",
    "41": "riot", "2": "strike",
}  # fmt: skip
WITHOUT_LINKS = "2"
DAMAGE = ["destroyed", "ruined", "wrecked"]
NO_WORDNET = "words,matches,vectors,modifiers,arguments,potential,paths,tags,cues"

# Token ids: 0 is unused, 1-3 are the address, 5 and 15 the disaster, 6 the damage, 10 "said",
# 13 "fled", and 19 with 21 "shut ... down".
LINKS = "5\t6\tPRECONDITION\n6\t15\tFALLING_ACTION\n13\t15\tFALLING_ACTION\n6\t10\tnull\n"
EVENTS = [("OCCURRENCE", [n]) for n in (5, 6, 13, 15)] + [
    ("REPORTING", [10]),
    ("OCCURRENCE", [19, 21]),
]


def cat_xml(disaster, damage, with_coreference):
    sentences = [
        "http : example",
        f"A {disaster} {damage} homes , police said .",
        f"Residents fled the {disaster} .",
        "The mayor shut it down .",
    ]
    words = [(number, word) for number, line in enumerate(sentences) for word in line.split()]
    lines = ["<Document>"]
    lines += [
        f'<token t_id="{t_id}" sentence="{number}">{word}</token>'
        for t_id, (number, word) in enumerate(words, start=1)
    ]
    lines.append('<Markables><ACTION_OCCURRENCE m_id="99"/>')
    for m_id, (kind, tokens) in enumerate(EVENTS):
        anchors = "".join(f'<token_anchor t_id="{t_id}"/>' for t_id in tokens)
        lines.append(f'<ACTION_{kind} m_id="{m_id}">{anchors}</ACTION_{kind}>')
    lines.append("</Markables><Relations>")
    if with_coreference:
        sources = '<source m_id="0"/><source m_id="3"/><target m_id="99"/>'
        lines.append(f'<CROSS_DOC_COREF r_id="1">{sources}</CROSS_DOC_COREF>')
    return "\n".join([*lines, "</Relations></Document>\n"])


def write_corpus(root):
    files = {catalogue.ECB_CHECKED: "Topic,File,Sentence Number\n"}
    for (topic, disaster), (number, damage) in product(DISASTERS.items(), enumerate(DAMAGE, 1)):
        name = f"{topic}/{topic}_{number}ecbplus"
        files[f"{catalogue.ECB_TEXTS}/{name}.xml"] = cat_xml(disaster, damage, True)
        files[catalogue.ECB_CHECKED] += "".join(f"{topic},{number}ecbplus,{n}\n" for n in (1, 2))
        # The third document of each topic is in ECB+ alone.
        if topic != WITHOUT_LINKS and number < 3:
            files[f"{catalogue.ESL_TEXTS}/{name}.xml.xml"] = cat_xml(disaster, damage, False)
            files[f"{catalogue.ESL_LINKS}/{name}.tab"] = LINKS
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content)
    return root


def add_version(root, version):
    """A later version that equals v0.9. Gives its folders of texts and of links."""
    folders = catalogue.ESL_TEXTS, catalogue.ESL_LINKS
    return [
        shutil.copytree(root / old, root / new)
        for old, new in zip(folders, catalogue.esl_folders(version), strict=True)
    ]


# One document of Causal-TimeBank in each format. The second link crosses sentences.
_CTB_WORDS = [
    (number, word)
    for number, line in enumerate(["Frost cut output , growers said .", "Prices rose $ 2 ."])
    for word in line.split()
]
_CTB_EVENTS = {1: "OCCURRENCE", 2: "OCCURRENCE", 6: "REPORTING", 9: "OCCURRENCE"}
CTB_CAT = "\n".join(
    [
        "<Document><Markables>",
        '<TIMEX3 id="0"/>',
        *(
            f'<EVENT id="{token + 20}" class="{kind}"><token_anchor id="{token}"/></EVENT>'
            for token, kind in _CTB_EVENTS.items()
        ),
        "</Markables><Relations>",
        '<CLINK id="1"><source id="21"/><target id="22"/></CLINK>',
        '<CLINK id="2"><source id="22"/><target id="29"/></CLINK>',
        '<TLINK id="3"><source id="22"/><target id="26"/></TLINK>',
        "</Relations>",
        *(
            f'<token id="{token}" sentence="{number}">{word}</token>'
            for token, (number, word) in enumerate(_CTB_WORDS, start=1)
        ),
        "</Document>",
    ]
)
CTB_TIMEML = """<TimeML>
<DCT><TIMEX3 tid="t0">2001-02-03</TIMEX3></DCT>
<TEXT>
 <EVENT eid="e1" class="OCCURRENCE">Frost</EVENT> <C-SIGNAL><EVENT eid="e2" class="OCCURRENCE"\
>cut</EVENT></C-SIGNAL> output, growers <EVENT eid="e3" class="REPORTING">said</EVENT>.
 Prices <EVENT eid="e4" class="OCCURRENCE">rose</EVENT> $ 2.
</TEXT>
<MAKEINSTANCE eventID="e1" eiid="ei4"/>
<MAKEINSTANCE eventID="e2" eiid="ei3"/>
<MAKEINSTANCE eventID="e4" eiid="ei1"/>
<CLINK eventInstanceID="ei4" relatedToEventInstance="ei3"/>
<CLINK eventInstanceID="ei3" relatedToEventInstance="ei1"/>
</TimeML>
"""
MECI_PASSAGE = """Text\tIt sank .\tIce had hit it .\tAll {survivors} swam .
Event\tT1\thit\tEVENT\t18
Event\tT0\tsank\tEVENT\t3
Relation\tT1\tT0\tCauseEffect\ttrue\thit\tsank
Relation\tT0\tT1\tEffectCause\ttrue\tsank\thit
"""


def write_causal_timebank(root, suffix=".xml", documents=12):
    root.mkdir(parents=True, exist_ok=True)
    for number in range(documents):
        content = CTB_CAT if suffix == ".xml" else CTB_TIMEML
        (root / f"news.{number:02}{suffix}").write_text(content)
    return root


def write_meci(root, train=6, dev=2):
    for number, part in enumerate(["train"] * train + ["dev"] * dev):
        (folder := root / "causal-en" / part).mkdir(parents=True, exist_ok=True)
        (folder / f"ship{number}.ann.tsvx").write_text(MECI_PASSAGE.format(survivors=number))
    return root


def labelled(text, events, links, **fields):
    """A line of labelled JSON Lines. Events are the words, in text order; links their places."""
    spans, end = [], 0
    for word in events:
        end = text.index(word, end) + len(word)
        spans.append({"start": end - len(word), "end": end})
    ends = [{"cause": cause, "effect": effect} for cause, effect in links]
    return {"text": text, "events": spans, "links": ends, **fields}


def incident(number, **fields):
    disaster = list(DISASTERS.values())[number % len(DISASTERS)]
    text = f"A {disaster} wrecked {number + 2} cafés, police said. Residents fled."
    events = [disaster, "wrecked", "said", "fled"]
    return labelled(text, events, [(0, 1), (1, 3)], **{"id": f"report {number}", **fields})


def write_lines(path, records):
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    path.write_text("".join(lines), encoding="utf-8")
    return path
