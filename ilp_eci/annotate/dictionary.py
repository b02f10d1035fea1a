"""Which words are English, going by the lemmatizer's word lists."""

from typing import cast

from spacy.language import Language
from spacy.pipeline import Lemmatizer


class Dictionary:
    def __init__(self, nlp: Language) -> None:
        table = cast(Lemmatizer, nlp.get_pipe("lemmatizer")).lookups.get_table
        lists = [*table("lemma_index").values(), *table("lemma_exc").values()]
        self._words = set(nlp.Defaults.stop_words).union(*lists)
        self._endings = [rule for rules in table("lemma_rules").values() for rule in rules]

    def __contains__(self, word: str) -> bool:
        word = word.lower()
        return word in self._words or any(
            word.endswith(ending) and word.removesuffix(ending) + base in self._words
            for ending, base in self._endings
        )
