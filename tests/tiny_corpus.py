"""A made-up corpus in the layout of the EventStoryLine repository."""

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
