import json

import numpy as np
import pytest

from modeling.dialogue import Conversation
from modeling.errors import InputError
from modeling.pretrained import load_encoder
from modeling.you import embedding
from modeling.you.classifier import Classifier
from modeling.you.examples import examples_in
from modeling.you.passages import passages
from tests.senses import LINES, THINGS, meetings, said


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A tiny encoder with random weights."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    path = tmp_path_factory.mktemp("encoder")
    words = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *THINGS])
    words |= dict.fromkeys(word for _, line in LINES.values() for word in line.split())
    BertTokenizer(vocab={word: i for i, word in enumerate(words)}).save_pretrained(path)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 16}
    BertModel(BertConfig(vocab_size=len(words), **sizes)).save_pretrained(path)
    return str(path)


def test_batched_vectors_equal_those_of_a_plain_pass(folder):
    import torch

    examples = examples_in([*meetings(2, size=20), Conversation(turns=[said("😀 did you")])])
    encoder, expected = load_encoder(folder), []
    for passage in passages(examples):
        encoded = encoder.tokenizer(passage.text, return_tensors="pt")
        with torch.no_grad():
            layers = encoder.network(**encoded, output_hidden_states=True).hidden_states
        for token in map(encoded.char_to_token, passage.mentions):
            assert encoded.tokens()[token] == "you"
            expected.append(((layers[2].float() + layers[3].float()) / 2)[0, token].numpy())
    assert embedding.embed(examples, folder)[:, 0] == pytest.approx(np.array(expected), abs=0.04)


def test_sentence_vectors_do_not_depend_on_their_batch(folder):
    encoder, texts = load_encoder(folder), ["plan", "did you see the chart ?", ""]
    singly = np.concatenate([encoder.embed([text]) for text in texts])
    assert encoder.embed(texts) == pytest.approx(singly, abs=0.01)
    assert np.linalg.norm(singly, axis=1) == pytest.approx(1)


def test_it_trains_predicts_and_reads_each_passage_once(folder, train, tmp_path, monkeypatch):
    first = train(meetings(), "encoder", encoder=folder)
    assert first.metrics["accuracy"].figure.value > 0.7
    assert len(list(Classifier.load(tmp_path).predict(meetings(1, seed=1)))) == 8
    monkeypatch.delattr(embedding, "read")
    assert train(meetings(), "encoder", encoder=folder).details == first.details


def test_offline_the_message_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="not on this machine yet, and could not be downloaded"):
        load_encoder("example/absent-encoder")
    with pytest.raises(InputError, match="neither a folder nor a public model"):
        load_encoder(str(tmp_path / "absent"))


def test_a_model_s_own_code_is_never_run(tmp_path):
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    with pytest.raises(InputError, match="cannot be used"):
        load_encoder(str(tmp_path))
    assert not (tmp_path / "ran").exists()
