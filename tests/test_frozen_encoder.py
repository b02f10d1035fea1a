import numpy as np
import pytest
import torch

from ilp_eci.annotate.coreference import by_confidence
from ilp_eci.neural.embedding import PairEmbedding
from ilp_eci.neural.encoder import FrozenEncoder
from ilp_eci.neural.gathering import read_all
from ilp_eci.neural.inputs import Batch, Inputs
from ilp_eci.neural.links import LinkNetwork
from ilp_eci.neural.pretrained import pack, split_words
from ilp_eci.neural.reasoning import Layout
from tests.documents import marked

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def encoder(tiny_bert):
    return FrozenEncoder(tiny_bert, CPU, in_bfloat16=False)


def read(encoder, document, find=None):
    return read_all(encoder, [document], [find])[0]


def test_groups_stay_whole_unless_they_cannot_fit():
    groups = [range(2), range(2, 5), range(5, 11), range(11, 12)]
    runs = pack(groups, dict.fromkeys(range(12), 1), limit=4)
    assert list(runs) == [[0, 1], [2, 3, 4], [5, 6, 7, 8], [9, 10, 11]]


def test_a_special_token_in_a_text_is_only_text(encoder):
    assert encoder.tokenizer.sep_token_id not in split_words(encoder.tokenizer, ["[SEP]"])[0]


def test_attention_between_mentions_is_the_encoders_own(encoder):
    _, reading = read(encoder, marked("the [storm] [ruined] homes"))
    given = encoder.tokenizer("the storm ruined homes", return_tensors="pt")
    weights = torch.cat(encoder.model(**given, output_attentions=True).attentions, dim=1)[
        0
    ].detach()
    expected = 0.5 * torch.log1p(100 * torch.cat([weights[:, 2, 3], weights[:, 3, 2]]))
    assert np.allclose(reading.attention[0], expected, atol=2e-3)


def test_a_long_document_is_read_whole_in_windows(encoder):
    document = marked("The [storm] ruined the homes.\n\n" * 30)
    _, reading = read(encoder, document)
    assert reading.positions.tolist() == list(range(len(document.tokens)))
    assert reading.attention[document.pairs.number(0, 1)].all()
    assert not reading.attention[document.pairs.number(0, 29)].any()


def test_mentions_found_during_the_pass_are_read_as_given_ones_are(encoder):
    document = marked("The [storm] [ruined] the homes.\n\n" * 30)
    found, reading = read(
        encoder,
        document.with_mentions([]),
        lambda words, _: [m for m in document.mentions if m.head in words],
    )
    assert found.mentions == document.mentions
    for name, given in vars(read(encoder, document)[1]).items():
        assert np.array_equal(getattr(reading, name), given)


def test_the_link_network_gives_a_batch_what_it_gives_each_document(encoder):
    texts = "The [fire] [wrecked] homes.", "A [storm] came. Police [fled] the [flood] and [hid]."
    inputs = [Inputs.of(*read(encoder, marked(text))) for text in texts]
    network = LinkNetwork(inputs[0].shape, same_stories=False, ablations=()).eval()

    def logits(batch):
        coreference = torch.full([sum(len(each.joints) for each in batch)], 0.2)
        layout = Layout.of([each.sentences for each in batch], CPU)
        return network(Batch(batch, CPU), layout, coreference)[0]

    torch.testing.assert_close(logits(inputs), torch.cat([logits([x]) for x in inputs], dim=1))


def test_a_part_of_a_document_has_the_wholes_pair_vectors(encoder):
    document = marked(
        "A [storm] [ruined] homes. Police [fled] the [flood] and [hid]. A [fire] came."
    )
    inputs, span = Inputs.of(*read(encoder, document)), range(2, 5)
    pairs, embedding = document.pairs.between(span, span), PairEmbedding(inputs.shape, 1.0).eval()
    torch.nn.init.normal_(embedding.cues.weight)
    torch.nn.init.normal_(embedding.traits.weight)
    whole, part = (embedding(Batch([each], CPU)) for each in (inputs, inputs.part(span, pairs)))
    torch.testing.assert_close(part, whole[pairs])


def test_one_confident_pair_does_not_join_two_chains():
    document = marked("[a] [b] [c] [d]")
    # ab, ac, ad, bc, bd, cd
    confidence = np.array([0.9, 0.1, 0.1, 0.7, 0.1, 0.8])
    assert by_confidence(document, confidence).chains.tolist() == [0, 0, 1, 1]
