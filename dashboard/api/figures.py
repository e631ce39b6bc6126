from rest_framework import serializers


class FigureSerializer(serializers.Serializer):
    """A measured value, its 95% interval, and the number of items behind it."""

    value = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)
    n = serializers.IntegerField()
    reason = serializers.CharField(required=False, help_text="Why the value is undefined.")
    note = serializers.CharField(required=False)
