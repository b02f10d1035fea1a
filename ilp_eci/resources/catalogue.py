"""Where each resource comes from, pinned by checksum."""

from pathlib import Path

import pooch
from rattler import Channel

from ilp_eci.resources.archive import digest_files, read_files
from ilp_eci.resources.download import Download

ESL_COMMIT = "46edefee5e82e0917b823abe0a18bf8c7770f15c"
ESL_TEXTS = "annotated_data/v0.9"
ESL_LINKS = "evaluation_format/full_corpus/v0.9/event_mentions_extended"
ECB_TEXTS = "ECB+_LREC2014/ECB+"
ECB_CHECKED = "ECB+_LREC2014/ECBplus_coreference_sentences.csv"


def read_corpus_files(source: Path) -> dict[str, bytes]:
    folders = "|".join(folder.replace("+", r"\+") for folder in (ESL_TEXTS, ESL_LINKS, ECB_TEXTS))
    document = rf"(?:{folders})/\d+/\w+(?:\.xml|\.tab)+"
    return read_files(source, document + "|" + ECB_CHECKED.replace("+", r"\+"))


def read_wordnet_files(source: Path) -> dict[str, bytes]:
    return read_files(
        source, r"wordnet/(?:(?:data|index)\.(?:noun|verb|adj|adv)|\w+\.exc|lexnames)"
    )


CORPUS = Download(
    title="EventStoryLine v0.9 with ECB+",
    filename="EventStoryLine.zip",
    url=f"https://github.com/tommasoc80/EventStoryLine/archive/{ESL_COMMIT}.zip",
    checksum="4bfdadc383499720b6f9e69ae3243faff9dad1e5e84405e378353e4d17c0bc9f",
    digest=lambda path: digest_files(read_corpus_files(path)),
    folder_name="EventStoryLine",
)

WORDNET = Download(
    title="WordNet 3.0",
    filename="wordnet.zip",
    url="https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip",
    checksum="07f40c306c91d66564078a9d98afa0129e8b16c8a0d726dc31138cd91b5b2c32",
    digest=lambda path: digest_files(read_wordnet_files(path)),
)

_SPACY_PACKAGE = "spacy-model-en_core_web_md-3.8.0-pyhd8ed1ab_0.conda"
SPACY_PIPELINE = Download(
    title="spaCy's en_core_web_md 3.8",
    filename=_SPACY_PACKAGE,
    url=f"{Channel('conda-forge').base_url}noarch/{_SPACY_PACKAGE}",
    checksum="7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c",
    digest=lambda path: pooch.file_hash(str(path)),
)
