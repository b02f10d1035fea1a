"""A corpus's counts, in the terms that the papers use."""

from collections import Counter
from math import comb

from ilp_eci.corpora.corpus import Corpus
from ilp_eci.options import MentionSet


def count(corpus: Corpus) -> dict[str, int]:
    counts = Counter(documents=len(corpus.texts), topics=len({text.topic for text in corpus.texts}))
    for text in corpus.texts:
        for mentions in MentionSet.ALL, MentionSet.GAO:
            per_sentence = Counter(event.sentence for event in text.events_in(mentions))
            intra = sum(comb(size, 2) for size in per_sentence.values())
            counts[f"mentions ({mentions})"] += per_sentence.total()
            counts[f"intra-sentence pairs ({mentions})"] += intra
            counts[f"cross-sentence pairs ({mentions})"] += comb(per_sentence.total(), 2) - intra
        intra = sum(text.events[i].sentence == text.events[j].sentence for i, j in text.links)
        counts["intra-sentence links"] += intra
        counts["cross-sentence links"] += len(text.links) - intra
    counts["further documents with coreference"] = len(corpus.coreference_texts)
    return dict(counts)
