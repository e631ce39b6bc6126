import pytest
from msgspec.structs import replace

from modeling.conversation.settings import ConversationSettings
from modeling.conversation.splits import divide, select
from modeling.errors import InputError
from tests.chats import chats

DEFAULTS = ConversationSettings()


def ids(splits):
    return [{c.id for c in part} for part in (splits.train, splits.dev, splits.test)]


def test_the_default_split_is_80_10_10_in_any_order():
    train, dev, test = ids(divide(chats(50), DEFAULTS))
    assert (len(train), len(dev), len(test), len(train | dev | test)) == (40, 5, 5, 50)
    assert ids(divide(chats(50)[::-1], DEFAULTS)) == [train, dev, test]
    assert {c.id for c in select(chats(50), DEFAULTS, "dev")[0]} == dev


@pytest.mark.parametrize(
    ("supplied", "sizes"),
    [
        (["train", "dev", "test"], [20, 20, 20]),
        (["train", "train", "test"], [36, 4, 20]),
        ([None, "dev"], [27, 30, 3]),
    ],
)
def test_a_supplied_split_is_kept_and_completed(supplied, sizes):
    conversations = [replace(c, split=supplied[i % len(supplied)]) for i, c in enumerate(chats(60))]
    splits = divide(conversations, DEFAULTS)
    assert [len(part) for part in ids(splits)] == sizes
    assert all(c.split not in ("dev", "test") for c in splits.train)


def test_a_group_stays_in_one_split():
    splits = divide([replace(c, group=f"day{i % 10}") for i, c in enumerate(chats(50))], DEFAULTS)
    assert [len({c.group for c in part}) for part in (splits.train, splits.dev, splits.test)] == [8, 1, 1]


def test_every_length_is_kept_unless_the_filter_is_set():
    conversations = [*chats(10, turns=2), *chats(10, 1, turns=6), *chats(3, 2, turns=21)]
    assert sum(map(len, ids(divide(conversations, DEFAULTS)))) == 23
    filtered = divide(conversations, ConversationSettings(min_turns=6, max_turns=20))
    assert "left out 13 of 23" in filtered.notes[0]


@pytest.mark.parametrize(
    ("conversations", "settings", "message"),
    [
        (chats(9), {}, "at least 10 conversations, and has 9"),
        (chats(20, turns=3), {"min_turns": 6, "max_turns": 20}, "6–20 turns .* left out 20 of 20"),
        ([replace(c, split="test") for c in chats(20)], {}, "0 train, 0 dev, 20 test"),
        (chats(1) * 20, {}, "all the same"),
        (chats(1) * 10 + chats(1, 1) * 10, {}, "no conversations to train on"),
        (chats(20), {"min_turns": 6, "max_turns": 5}, "less than min_turns"),
    ],
)
def test_too_little_is_refused_with_the_cause(conversations, settings, message):
    with pytest.raises(InputError, match=message):
        divide(conversations, ConversationSettings.parse(settings))


def test_copies_under_other_ids_stay_in_one_split():
    originals = chats(30)
    splits = divide([*originals, *(replace(c, id=f"copy-{c.id}") for c in originals)], DEFAULTS)
    train, dev, test = ({name.removeprefix("copy-") for name in part} for part in ids(splits))
    assert (len(train), len(dev), len(test)) == (24, 3, 3)


def test_twenty_conversations_of_two_wordings_can_still_be_split():
    conversations = [replace(c, id=f"c{i}") for i, c in enumerate(chats(2) * 10)]
    assert [len(part) for part in ids(divide(conversations, DEFAULTS))] == [16, 2, 2]
