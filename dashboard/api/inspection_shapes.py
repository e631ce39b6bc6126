"""What the inspection endpoints take and give."""

from rest_framework import serializers

from dashboard.api.generation import SpokenTurnSerializer
from dashboard.api.training import id_field
from dashboard.studio.role_table import MOST_WORDS


def _numbers(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.FloatField(), help_text=help_text)


class ConversationQuery(serializers.Serializer):
    conversation = serializers.CharField(default="", help_text="The id of a test conversation.")


class SurpriseQuery(ConversationQuery):
    against = id_field(required=False, help_text="A second run.")


class RankingQuery(serializers.Serializer):
    against = id_field(required=False, help_text="A second run.")
    scorer = serializers.CharField(default="", help_text="By default, the run's own.")
    show = serializers.CharField(
        default="all", help_text="all, first or missed; with `against`, wins or loses."
    )


class RoleWordsQuery(serializers.Serializer):
    min_count = serializers.IntegerField(min_value=1, required=False)
    top = serializers.IntegerField(min_value=1, max_value=MOST_WORDS, required=False)


class TokenSurpriseSerializer(serializers.Serializer):
    text = serializers.CharField()
    ends_turn = serializers.BooleanField()
    bits = _numbers("−log2 p, for each run.")
    unknown = serializers.ListField(child=serializers.BooleanField())
    advantage = serializers.FloatField(allow_null=True, help_text="Bits that the first run saves.")


class TurnSurpriseSerializer(serializers.Serializer):
    speaker = serializers.CharField()
    role = serializers.CharField()
    tokens = TokenSurpriseSerializer(many=True)


class SurpriseSerializer(serializers.Serializer):
    conversation = serializers.CharField()
    perplexities = _numbers("For each run.")
    turns = TurnSurpriseSerializer(many=True)


class CandidateSerializer(serializers.Serializer):
    text = serializers.CharField()
    true = serializers.BooleanField()
    ranks = _numbers("For each run. Tied candidates share the mean of their places.")
    scores = _numbers("For each run.")


class RankingExampleSerializer(serializers.Serializer):
    conversation = serializers.CharField()
    cut = serializers.IntegerField()
    turns = SpokenTurnSerializer(many=True, help_text="The last few before the cut.")
    role = serializers.CharField()
    candidates = CandidateSerializer(many=True)


class TopicWordSerializer(serializers.Serializer):
    word = serializers.CharField()
    probability = serializers.FloatField()


class TopicSerializer(serializers.Serializer):
    topic = serializers.IntegerField(help_text="From 1.")
    share = serializers.FloatField()
    words = TopicWordSerializer(many=True)


class TopicsSerializer(serializers.Serializer):
    topics = TopicSerializer(many=True)
    conversation = serializers.CharField()
    mix = serializers.ListField(child=_numbers("By topic number."), help_text="Once each turn has been said.")


class RoleWordSerializer(serializers.Serializer):
    word = serializers.CharField()
    ratio = serializers.FloatField(help_text="p(word | role) / p(word | other roles)")
    own = serializers.IntegerField()
    others = serializers.IntegerField()


class WordsOfRoleSerializer(serializers.Serializer):
    role = serializers.CharField()
    tokens = serializers.IntegerField()
    words = RoleWordSerializer(many=True)


class RoleTableSerializer(serializers.Serializer):
    min_count = serializers.IntegerField()
    every = serializers.IntegerField(help_text="One conversation in this many was counted.")
    roles = WordsOfRoleSerializer(many=True)
