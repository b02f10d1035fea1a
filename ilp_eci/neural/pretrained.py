"""Pretrained encoders by hub name or folder, and a document's words in their pieces."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub.utils.tqdm import enable_progress_bars
from transformers import AutoModel, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase
from transformers.utils import logging

from ilp_eci.annotate.spacing import has_space_before
from ilp_eci.document import Document
from ilp_eci.errors import ResourceError

# Anything longer is an address or a hash, and must not fill a window.
_MOST_PIECES_IN_A_WORD = 12


def load_pretrained(name: str, **options: Any) -> tuple[PreTrainedTokenizerBase, PreTrainedModel]:
    """Code that comes with a model is never run."""
    try:
        with quiet():
            model, report = AutoModel.from_pretrained(
                name, trust_remote_code=False, dtype="float32", output_loading_info=True, **options
            )
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        # transformers makes up for these with random weights and an empty vocabulary.
        if any(not key.startswith("pooler.") for key in report["missing_keys"]):
            raise ValueError("some of its weights are missing")
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise ValueError("its tokenizer is missing")
    except Exception as error:  # the hub client, the readers and the models all have their own
        cause = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
        where = "that folder" if Path(name).is_dir() else "the name and the network"
        raise ResourceError(
            f"The encoder {name!r} cannot be loaded: {cause}. Check {where}."
        ) from error
    if tokenizer.cls_token_id is None or tokenizer.sep_token_id is None:
        raise ResourceError(f"{name!r} is not an encoder like BERT: it has no opening token.")
    return tokenizer, model


@contextmanager
def quiet() -> Iterator[None]:
    """Without this, every load reports the language-model head that an encoder leaves unused."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    if bars:
        # That switched the download's bar off as well.
        enable_progress_bars()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def position_offset(model: PreTrainedModel) -> int:
    """RoBERTa and its kin count positions from just after the padding index."""
    padding = getattr(getattr(model, "embeddings", None), "padding_idx", None)
    return 0 if padding is None else padding + 1


def longest_input(model: PreTrainedModel) -> int:
    return getattr(model.config, "max_position_embeddings", 512) - position_offset(model)


def split_words(tokenizer: PreTrainedTokenizerBase, words: Sequence[str]) -> list[list[int]]:
    """Each word's pieces, at least one. A "<mask>" in a user's text is plain text."""
    if not words:
        return []
    found = tokenizer(list(words), add_special_tokens=False, split_special_tokens=True)
    return [ids[:_MOST_PIECES_IN_A_WORD] or [tokenizer.unk_token_id] for ids in found["input_ids"]]


def pieces_of(
    tokenizer: PreTrainedTokenizerBase, document: Document, sentences: Iterable[int]
) -> dict[int, list[int]]:
    """The pieces of each token in these sentences. Any whitespace counts as one space."""
    tokens = document.tokens
    indices = [index for number in sentences for index in document.sentences[number]]
    words = [" " * has_space_before(document, index) + tokens[index].text for index in indices]
    return dict(zip(indices, split_words(tokenizer, words), strict=True))


def pack(groups: Iterable[Sequence[int]], sizes: dict[int, int], limit: int) -> Iterator[list[int]]:
    """Runs of tokens within `limit`. A group is split only if it is too long by itself."""
    run: list[int] = []
    used = 0
    for group in groups:
        needed = sum(sizes[token] for token in group)
        for token in group:
            if run and used + max(needed, sizes[token]) > limit:
                yield run
                run, used = [], 0
            run.append(token)
            used, needed = used + sizes[token], 0
    if run:
        yield run
