"""Small random encoders of real architectures, with a vocabulary of letters and a few words."""

from string import ascii_lowercase, digits, punctuation

import torch
from transformers import AutoConfig, AutoModel, BertTokenizer

from tests.tiny_corpus import DAMAGE, DISASTERS

WORDS = [*DISASTERS.values(), *DAMAGE, "the", "a", "homes", "police", "said", "fled", "shut"]
LETTERS = ascii_lowercase + digits


def write_encoder(folder, architecture, seed=0, positions=130):
    pieces = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *WORDS, *LETTERS, *punctuation]
    pieces = dict.fromkeys(pieces + [f"##{letter}" for letter in LETTERS])
    BertTokenizer({piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    config = AutoConfig.for_model(
        architecture,
        vocab_size=len(pieces),
        hidden_size=16,
        intermediate_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=positions,
        pad_token_id=1,
        initializer_range=0.3,
        **({"attention_window": 4} if architecture == "longformer" else {}),
    )
    torch.manual_seed(seed)
    AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)
