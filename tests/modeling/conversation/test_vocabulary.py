from hypothesis import given
from hypothesis import strategies as st
from nltk.tokenize import TweetTokenizer

from modeling.conversation.tokens import tokenize
from modeling.conversation.vocabulary import END, UNKNOWN, Vocabulary


def test_emoticons_and_addresses_stay_whole():
    text = "Hi :D you’re at https://example.org/a?b=1, OK?? ;-)"
    assert tokenize(text) == [
        "hi",
        ":D",
        "you're",
        "at",
        "https://example.org/a?b=1",
        ",",
        "ok",
        "?",
        "?",
        ";-)",
    ]


@given(st.lists(st.text("abXD:-)(/.'1@#é", max_size=8) | st.text("aABD", max_size=6)))
def test_each_run_is_tokenised_as_nltk_would(runs):
    nltk = TweetTokenizer(preserve_case=False, match_phone_numbers=False)
    assert tokenize(" ".join(runs)) == [token for run in runs for token in nltk.tokenize(run)]


def test_the_commonest_words_are_kept():
    vocabulary, tokens = Vocabulary.build(["b a c b", "", "A b d"], size=2)
    assert vocabulary.words[2:] == ["b", "a"]
    assert tokens.tolist() == [2, 3, UNKNOWN, 2, END, END, 3, 2, UNKNOWN, END]


@given(st.lists(st.text() | st.sampled_from(["<END>", "<UNKNOWN>", "&lt;END&gt;"]), max_size=5))
def test_no_text_can_end_a_turn(texts):
    vocabulary, tokens = Vocabulary.build(texts, size=1000)
    assert (tokens == END).sum() == len(texts)
    assert tokens.tolist() == vocabulary.encode_turns(texts).tolist()
