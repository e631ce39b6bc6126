import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from modeling.conversation import gradients, softmax
from modeling.conversation.optimizers import Adaptive, Sgd
from modeling.conversation.sampling import SampledSoftmax, Sampler
from tests.chats import chats, random_model, tiny_settings

COUNTS = 3000 // np.arange(1, 201)


@given(st.lists(st.integers(0, 10_000), min_size=3, max_size=80), st.integers(2, 100))
def test_a_sample_has_distinct_words_and_chances_that_add_up(counts, size):
    sampler = Sampler(np.array(counts), size)
    targets = torch.arange(len(counts)).flip(0)
    sample = sampler.draw(targets, np.random.default_rng(0))
    assert sorted(sample.rows[1:].tolist()) == list(range(len(counts)))
    assert torch.equal(sample.rows[sample.places], targets)
    assert sampler.chance.max() <= 1
    assert sampler.chance.sum() == pytest.approx(sample.width - 1)


def test_words_are_drawn_as_often_as_the_correction_assumes():
    sampler, rng, drawn = Sampler(COUNTS, 40), np.random.default_rng(0), np.zeros(len(COUNTS))
    for _ in range(3000):
        sample = sampler.draw(torch.tensor([0]), rng)
        drawn[sample.rows[1 : sample.width]] += 1
    np.testing.assert_allclose(drawn / 3000, sampler.chance, atol=0.03)


def test_the_written_backward_pass_equals_autograd():
    torch.manual_seed(0)
    targets, upstream = torch.randint(200, (50,)), torch.rand(50)
    sample = Sampler(COUNTS, 40).draw(targets, np.random.default_rng(0))
    rows = len(sample.rows)
    leaves = features, weight, bias = [
        torch.randn(*s).requires_grad_() for s in ((50, 6), (rows, 6), (rows,))
    ]
    found = torch.autograd.grad(SampledSoftmax.apply(*leaves, sample), leaves, upstream)

    columns = torch.arange(rows)
    competing = ((columns > 0) & (columns < sample.width)) | (columns == sample.places[:, None])
    logits = (features @ weight.T + bias - sample.log_chance).masked_fill(~competing, -torch.inf)
    expected = torch.autograd.grad(logits.log_softmax(dim=1)[range(50), sample.places], leaves, upstream)
    torch.testing.assert_close(found, expected)


def test_the_sampled_loss_is_at_rest_at_the_true_distribution():
    """Even one where a rare word is likely, as it is in context."""
    true = COUNTS / COUNTS.sum() * 0.7
    true[150] += 0.3
    sampler, rng, pull = Sampler(COUNTS, 40), np.random.default_rng(0), torch.zeros(200)
    for _ in range(1000):
        sample = sampler.draw(torch.arange(200), rng)
        bias = torch.tensor(true).float().log()[sample.rows].requires_grad_()
        values = SampledSoftmax.apply(torch.zeros(200, 1), torch.zeros(len(bias), 1), bias, sample)
        pull.index_add_(0, sample.rows, torch.autograd.grad(values, bias, torch.tensor(true).float())[0])
    assert (pull / 1000).abs().max() < 0.03


def exact_gradients(name, monkeypatch):
    """The trainer's gradients for one batch, with autograd's left on the network."""
    monkeypatch.setattr(gradients, "training_precision", lambda device: torch.float32)
    model, settings = random_model(name), tiny_settings(name, softmax="exact", dropout=0)
    network, corpus = model.network.requires_grad_(), model.encode(chats(6))
    batch = corpus.batch(*next(corpus.windows(corpus.groups(10_000)[0])), model.device)
    loss = gradients.Loss(network, np.ones(len(model.vocabulary)), None, settings, 0)
    found = loss.gradients(batch, (), np.random.default_rng(0))
    features, targets, *odds = softmax.evidence(network.read(batch), batch.targets)
    values = network.output(features).log_softmax(dim=-1).gather(2, targets[..., None])[..., 0]
    total = -(softmax.mix(values, *odds) if odds else values)[batch.mask].sum()
    total.backward()
    assert found.loss == pytest.approx(total.item(), rel=1e-5)
    return network, settings, found


@pytest.mark.parametrize("name", ["r-lda-conv", "copy-conv"])
def test_an_sgd_step_equals_torchs(name, monkeypatch):
    network, settings, found = exact_gradients(name, monkeypatch)
    expected = [p.detach() - settings.learning_rate * p.grad / 1000 for p in network.parameters()]
    before = [p.detach().clone() for p in network.parameters()]
    Sgd(network, settings).step([found], conversations=1000, pace=1)
    for parameter, start, end in zip(network.parameters(), before, expected, strict=True):
        torch.testing.assert_close(parameter.detach() - start, end - start, atol=2e-7, rtol=1e-3)


def test_an_adaptive_step_equals_torchs_adam_and_leaves_unused_words_alone(monkeypatch):
    network, settings, found = exact_gradients("r-conv", monkeypatch)
    twins = [p.detach().clone() for p in gradients.dense_parameters(network)]
    for twin, parameter in zip(twins, gradients.dense_parameters(network), strict=True):
        twin.grad = parameter.grad
    torch.optim.Adam(twins, settings.learning_rate).step()
    before = network.embedding.weight.detach().clone()
    Adaptive(network, settings).step([found], conversations=6, pace=1)
    torch.testing.assert_close(gradients.dense_parameters(network), twins)
    moved = network.embedding.weight.detach() - before
    assert torch.equal(moved.sign(), -network.embedding.weight.grad.sign())


@pytest.mark.parametrize("name", ["r-conv", "copy-conv"])
def test_word_decay_is_the_proximal_step_of_a_squared_penalty_once_for_each_table(name, monkeypatch):
    network, _, found = exact_gradients(name, monkeypatch)
    optimizer = Sgd(network, tiny_settings(name, word_decay=40, learning_rate=10))
    optimizer.step([found], conversations=1000, pace=0.5)
    before = {key: parameter.detach().clone() for key, parameter in network.named_parameters()}
    optimizer.decay(share=0.25, pace=0.5)
    for key, parameter in network.named_parameters():
        pull = 0.5 * 10 / 1000 * 40 * 0.25 if key in ("embedding.weight", "output.weight") else 0
        torch.testing.assert_close(parameter.detach() + pull * parameter.detach(), before[key])


def test_adaptive_word_decay_shrinks_the_words_with_the_least_evidence_most(monkeypatch):
    network, settings, found = exact_gradients("copy-conv", monkeypatch)
    evidence = found.sparse[1][1].norm(dim=1)[1:]  # with the exact softmax: the spare row, then every word
    optimizer = Adaptive(network, settings)
    optimizer.step([found], conversations=6, pace=1)
    before = network.output.weight.detach().norm(dim=1)
    optimizer.decay(share=1, pace=1)
    kept = network.output.weight.detach().norm(dim=1) / before
    assert 0 < kept[evidence.argmin()] < kept[evidence.argmax()] < 1
