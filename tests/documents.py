"""Documents whose events are marked in the text, as in "The [quake] [struck]."."""

import re

from ilp_eci.annotate.parsing import parse


def marked(text):
    spans = [
        (found.start() - 2 * count, found.end() - 2 * count - 2)
        for count, found in enumerate(re.finditer(r"\[[^]]*]", text))
    ]
    return parse(re.sub(r"[][]", "", text)).with_mentions([span] for span in spans)
