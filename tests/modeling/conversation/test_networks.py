import numpy as np
import pytest
import torch
from msgspec.structs import replace

from modeling.conversation import softmax
from modeling.conversation.corpus import WINDOW
from modeling.conversation.perplexity import token_log_probabilities
from modeling.conversation.vocabulary import END
from modeling.dialogue import POSTER, RESPONDER, Conversation, Turn
from modeling.errors import InputError
from modeling.models import all_models
from modeling.models.conversation import PAPER_MODELS
from tests.chats import chats, random_model

MODELS = [name for name, model in all_models().items() if model.family == "conversation"]
TURNS = chats(1)[0].turns


def by_the_equations(model, turns):
    """One token at a time in float64, with the LSTM cell written out."""
    w = {name: p.double() for name, p in model.network.named_parameters()}
    h = c = torch.zeros(model.settings.hidden_size).double()
    previous, values = END, []
    for t, turn in enumerate(turns):
        for token in [*model.vocabulary.encode(turn.text), END]:
            gates = w["lstm.weight_ih_l0"] @ w["embedding.weight"][previous] + w["lstm.weight_hh_l0"] @ h
            i, f, g, o = (gates + w["lstm.bias_ih_l0"] + w["lstm.bias_hh_l0"]).chunk(4)
            c = f.sigmoid() * c + i.sigmoid() * g.tanh()
            x = h = o.sigmoid() * c.tanh()
            if "lda" in model.name:
                before = model.vocabulary.encode(" ".join(earlier.text for earlier in turns[:t]))
                x = torch.cat([h, torch.from_numpy(model.topics.mix(np.array(before, int)))])
            if model.name.startswith("r-"):
                x = w["role_matrices"][model.roles.index(turn.role)] @ x
            values.append((w["output.weight"] @ x + w["output.bias"]).log_softmax(0)[token])
            previous = token
    return np.array(values)


@pytest.mark.parametrize("name", PAPER_MODELS)
def test_each_head_equals_its_equation(name):
    model = random_model(name)
    found = np.concatenate(model.log_probabilities(TURNS))
    np.testing.assert_allclose(found, by_the_equations(model, TURNS), atol=2e-3 if "lda" in name else 1e-5)


@pytest.mark.parametrize("name", MODELS)
def test_stepping_scoring_and_reading_agree_and_sum_to_one(name):
    model = random_model(name)
    *context, reply = TURNS
    ids, expected = model.vocabulary.encode(reply.text), model.log_probabilities(TURNS)[-1]
    start = model.read(context)
    np.testing.assert_allclose(model.score(start, [[5] * 9, ids, []], reply.role)[1], expected, atol=2e-3)

    state = start.select(torch.tensor([0, 0]))
    for fed, wanted, value in zip([END, *ids], [*ids, END], expected, strict=True):
        values, state = model.step(state, torch.tensor([7, fed]), reply.role)
        np.testing.assert_allclose(values.exp().sum(dim=1), 1, atol=1e-5)
        assert values[1, wanted] == pytest.approx(value, abs=2e-3)
        state = state.select(torch.tensor([1, 1]))


@pytest.mark.parametrize("name", MODELS)
def test_nothing_later_changes_anything_earlier(name):
    model = random_model(name)
    longer = replace(TURNS[3], text=TURNS[3].text + " neta netb")
    changed = [*TURNS[:3], longer, Turn("B", "sounda soundb soundc", RESPONDER)]
    before, after = (np.concatenate(model.log_probabilities(turns)) for turns in (TURNS, changed))
    same = sum(len(turn.text.split()) + 1 for turn in TURNS[:4]) - 1
    np.testing.assert_allclose(before[:same], after[:same], atol=1e-5)
    assert abs(before[same] - after[same]) > 1e-3


@pytest.mark.parametrize("name", MODELS)
def test_only_role_models_see_roles(name):
    model = random_model(name)
    swapped = [replace(turn, role=POSTER if turn.role == RESPONDER else RESPONDER) for turn in TURNS]
    one, other = (np.concatenate(model.log_probabilities(turns)) for turns in (TURNS, swapped))
    assert np.array_equal(one, other) == (name in ("baseline", "lda-conv"))


def test_an_unknown_role_is_refused_by_name():
    model = random_model("r-conv")
    assert model.role_number("Responder") == 1
    with pytest.raises(InputError, match="poster, responder, but not 'chair'"):
        model.score(model.read([]), [[2]], "chair")


@pytest.mark.parametrize("name", ["r-lda-conv", MODELS[-1]])
def test_batches_and_windows_do_not_change_probabilities(name):
    model = random_model(name)
    conversations = [*chats(5), *chats(1, 1, turns=170), *chats(1, 2, turns=120), *chats(2, 3, turns=1)]
    corpus = model.encode(conversations)
    assert corpus.lengths.max() > 2 * WINDOW
    alone = np.concatenate([row for c in conversations for row in model.log_probabilities(c.turns)])
    for batch_tokens in (1, 100, 10_000):
        found = token_log_probabilities(model.network, corpus, batch_tokens=batch_tokens)
        np.testing.assert_allclose(found, alone, atol=2e-3)
    *context, reply = conversations[5].turns
    scored = model.score(model.read(context), [model.vocabulary.encode(reply.text)], reply.role)[0]
    np.testing.assert_allclose(scored, model.log_probabilities(conversations[5].turns)[-1], atol=2e-3)


def test_a_reply_longer_than_a_window_is_scored_whole():
    model = random_model(MODELS[-1])
    reply = Turn("B", "try diska netb " * WINDOW, RESPONDER)
    scored = model.score(model.read(TURNS), [model.vocabulary.encode(reply.text), [3]], RESPONDER)[0]
    corpus = model.encode([Conversation(turns=[*TURNS, reply])])
    np.testing.assert_allclose(
        scored, token_log_probabilities(model.network, corpus)[-len(scored) :], atol=1e-3
    )


@pytest.mark.parametrize(("scale", "biases"), [(1, 1), (100, 1), (1, 70), (20, 70), (1, 500), (60, 500)])
def test_the_tiled_softmax_equals_torchs_even_where_exp_overflows(scale, biases):
    torch.manual_seed(0)
    output = torch.nn.Linear(8, 2500).requires_grad_(False)
    output.bias *= biases
    features, targets = scale * torch.randn(900, 8), torch.randint(2500, (900,))
    expected = output(features).double().log_softmax(dim=1)[range(900), targets]
    found = softmax.of_targets(output, (features, targets))
    np.testing.assert_allclose(found, expected, atol=1e-5 * max(scale, biases / 10))


def test_replies_that_begin_alike_score_as_each_does_alone():
    model = random_model(MODELS[-1])
    states = [model.read(TURNS), model.read(TURNS[:1])]
    replies = [[3, 4, 5], [3, 4], [3, 5, 5], [], [4, 4, 5], [3, 4, 5]]
    together = model.score_many([(state, replies, 1) for state in states])
    for state, scored in zip(states, together, strict=True):
        for reply, values in zip(replies, scored, strict=True):
            np.testing.assert_allclose(values, model.score_many([(state, [reply], 1)])[0][0], atol=1e-4)
