"""A corpus's counts, in the terms that the papers use."""

from collections import Counter
from math import comb

from ilp_eci.corpora.corpus import Corpus
from ilp_eci.options import MentionSet


def count(corpus: Corpus) -> dict[str, int]:
    """Those that apply to the corpus. Its events must know their sentences."""
    texts = corpus.texts
    counts = Counter(documents=len(texts))
    if corpus.parts:
        counts["documents in the given test part"] = len(corpus.parts.test)
    if any(text.topic != text.id for text in texts):
        counts["topics"] = len({text.topic for text in texts})
    has_classes = any(event.kind for text in texts for event in text.events)
    for text in texts:
        for mentions in (MentionSet.ALL, MentionSet.GAO) if has_classes else (MentionSet.ALL,):
            per_sentence = Counter(event.sentence for event in text.events_in(mentions))
            intra = sum(comb(size, 2) for size in per_sentence.values())
            counts[f"mentions ({mentions})"] += per_sentence.total()
            counts[f"intra-sentence pairs ({mentions})"] += intra
            counts[f"cross-sentence pairs ({mentions})"] += comb(per_sentence.total(), 2) - intra
        intra = sum(text.events[i].sentence == text.events[j].sentence for i, j in text.links)
        counts["intra-sentence links"] += intra
        counts["cross-sentence links"] += len(text.links) - intra
    if corpus.coreference_texts:
        counts["further documents with coreference"] = len(corpus.coreference_texts)
    if corpus.intra_only:
        return {name: number for name, number in counts.items() if not name.startswith("cross")}
    return dict(counts)
