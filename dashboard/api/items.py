"""The shape of what `annotation.items` returns. These describe it in the schema; it is sent as it is."""

from rest_framework import serializers


class OpinionSerializer(serializers.Serializer):
    annotator = serializers.CharField()
    by_model = serializers.BooleanField()
    label = serializers.CharField()  # type: ignore[assignment]
    unsure = serializers.BooleanField()
    note = serializers.CharField()
    adjudication = serializers.BooleanField()
    assisted = serializers.BooleanField()


class SuggestionSerializer(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    probability = serializers.FloatField()


class ItemSerializer(serializers.Serializer):
    id = serializers.IntegerField(help_text="The mention.")
    conversation = serializers.IntegerField()
    position = serializers.IntegerField(help_text="Of its turn.")
    suggestion = SuggestionSerializer(required=False)
    labels = OpinionSerializer(many=True, required=False, help_text="When adjudicating.")
    reason = serializers.CharField(required=False, help_text="Why it was sent to adjudication.")


class SpanSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    start = serializers.IntegerField(help_text="In code points.")
    end = serializers.IntegerField()
    marker = serializers.BooleanField(help_text="“You know” as a discourse marker.")
    label = serializers.CharField(required=False, help_text="Your own.")  # type: ignore[assignment]
    unsure = serializers.BooleanField(required=False)
    note = serializers.CharField(required=False)


class PassageTurnSerializer(serializers.Serializer):
    position = serializers.IntegerField()
    speaker = serializers.CharField()
    role = serializers.CharField()
    text = serializers.CharField()
    mentions = SpanSerializer(many=True)
    audio = serializers.CharField(required=False, help_text="The address of its recording.")


class PassageSerializer(serializers.Serializer):
    conversation = serializers.IntegerField()
    key = serializers.CharField()
    length = serializers.IntegerField(help_text="Of the whole conversation, in turns.")
    turns = PassageTurnSerializer(many=True)


class ItemsSerializer(serializers.Serializer):
    items = ItemSerializer(many=True)
    passages = PassageSerializer(many=True)


class DealtSerializer(ItemsSerializer):
    queue = serializers.ListField(child=serializers.IntegerField(), help_text="The mentions, in order.")
