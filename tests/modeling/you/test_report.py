from collections import Counter

import numpy as np
import pytest
from statsmodels.stats.weightstats import ttest_ind

from modeling.dialogue import Conversation, Prosody
from modeling.you.prosodic_tables import contrasts
from modeling.you.report import TABLE_3, report
from modeling.you.settings import SvmSettings
from modeling.you.study import Study
from modeling.you.uncertainty import judge
from tests.senses import meetings, mentions_of, said


def accuracies(ablation):
    return {row.features: row.figures["accuracy"].value for row in ablation.rows}


def test_tables_1_and_3_and_the_errors(train):
    conversations = meetings()
    odd = next(mention for mention in mentions_of(conversations) if mention.gold == "singular")
    odd.gold, odd.id = "generic", 7
    found = report(conversations)
    assert +Counter(found.counts["team1"]) == Counter(
        mention.gold for mention in mentions_of(conversations[2:4])
    )
    assert list(accuracies(found.ablation)) == ["Baseline", *TABLE_3]
    assert [row.oracle for row in found.ablation.rows] == ["Ctxt" in name for name in ("", *TABLE_3)]
    for features in ("Ctxt", "DA", TABLE_3[-1]):
        assert (
            accuracies(found.ablation)[features]
            == train(conversations, features=features).metrics["accuracy"].figure.value
        )
    assert [(m.mention, m.gold, m.label, m.question) for m in found.mistakes] == [
        (7, "generic", "referential", True)
    ]
    assert "Dialogue acts were given by the corpus." in found.ablation.notes
    assert (found.prosodic.rows, found.contrasts, found.transfers) == ([], [], [])


def test_tables_4_and_5_use_the_conversations_with_audio():
    conversations, random = meetings(8, acts=False), np.random.default_rng(0)
    heard = mentions_of(conversations[:6])
    for mention in heard:
        mention.prosody = Prosody(
            random.normal(120 if mention.gold == "generic" else 200, 9), random.normal(60, 3)
        )
    found = report(conversations)
    assert accuracies(found.prosodic)["Prosodic"] > 0.9
    assert found.prosodic.rows[0].figures["accuracy"].n == 48
    assert any("a coarse question tagger stood in" in note for note in found.ablation.notes)
    loudness = [
        [m.prosody.word_intensity for m in heard if (m.gold == "generic") == side] for side in (False, True)
    ]
    pitch, intensity, duration = found.contrasts[:3]
    assert (intensity.t, intensity.p) == pytest.approx(ttest_ind(*loudness, "larger", "unequal")[:2])
    assert (intensity.referential, intensity.generic_count) == pytest.approx(
        (np.mean(loudness[0]), len(loudness[1]))
    )
    assert pitch.p < 1e-9
    assert (duration.generic, duration.p) == (None, None)


def test_table_5_counts_an_utterance_once():
    turns = [said("you and you", sense) for sense in ["generic", "singular"] * 4]
    for number, mention in enumerate(mentions_of([Conversation(turns=turns)])):
        mention.prosody = Prosody(word_pitch=100 + number, utterance_pitch=100 + number // 2)
    found = contrasts(Study([Conversation(turns=turns)], SvmSettings()))
    assert (found[0].generic_count, found[3].generic_count) == (8, 4)


def test_section_8_never_tests_on_what_it_trained_on():
    here, there = meetings(), meetings(1) + meetings(2, seed=1, tagset="swda")
    outward, inward = report(here, {"There": there}).transfers
    assert (outward.rows[0].figures["accuracy"].n, inward.rows[0].figures["accuracy"].n) == (16, 40)
    assert accuracies(outward)["Sent + Ctxt + QM"] == 1
    assert any("only the question flag carries over" in note for note in outward.notes)
    assert [each.rows for each in report(here, {"Same": here}).transfers] == [[], []]


def test_the_queue_s_classifier_does_not_echo_a_label_back():
    conversations = meetings()
    odd = next(mention for mention in mentions_of(conversations) if mention.gold == "singular")
    odd.gold = "generic"
    judged = list(judge(conversations, meetings(1, seed=1, gold=False)))
    assert len(judged) == 56
    assert [each.label for each in judged if each.example.mention is odd] == ["referential"]
