"""What the blind review endpoints take and give. Only the results and the answers name a system."""

from rest_framework import serializers

from dashboard.api.figures import FigureSerializer
from dashboard.api.generation import DECODING_HELP, SpokenTurnSerializer, run_ids
from dashboard.models import Rater, Study
from dashboard.reviews.studies import CONTEXTS, ROLE_CONTEXTS


class NewRaters(serializers.Serializer):
    raters = serializers.ListField(
        child=serializers.CharField(), help_text="Usernames of the corpus's members."
    )


class NewStudy(NewRaters):
    name = serializers.CharField(max_length=100)
    runs = run_ids()
    contexts = serializers.IntegerField(min_value=0, default=CONTEXTS, help_text="For “which is better?”")
    role_contexts = serializers.IntegerField(
        min_value=0, default=ROLE_CONTEXTS, help_text="For “which role?”"
    )
    control = serializers.BooleanField(default=True, help_text="Hide the true turn among the replies.")
    conversations = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Ids of test conversations; by default, any."
    )
    decoding = serializers.DictField(default=dict, help_text=DECODING_HELP)


class RaterSerializer(serializers.ModelSerializer):
    answered = serializers.IntegerField(source="answers.count")

    class Meta:
        model = Rater
        fields = ["name", "answered", "handed_in"]


class StudySerializer(serializers.ModelSerializer):
    id = serializers.IntegerField(source="pk")
    ready = serializers.BooleanField(source="replies.ready", help_text="Its replies have been written.")
    job = serializers.IntegerField(source="replies.job_id", allow_null=True)
    questions = serializers.IntegerField(source="question_count", help_text="For each rater.")
    raters = RaterSerializer(many=True)

    class Meta:
        model = Study
        fields = ["id", "name", "ready", "job", "closed", "questions", "raters"]


class ReviewQuestionSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    kind = serializers.ChoiceField(["better", "role"])
    turns = SpokenTurnSerializer(many=True)
    role = serializers.CharField(allow_null=True, help_text="That both replies of a comparison speak in.")
    replies = serializers.ListField(child=serializers.CharField(), help_text="Left and right, or just one.")
    choices = serializers.ListField(child=serializers.CharField())
    choice = serializers.CharField(allow_null=True, help_text="Your answer so far.")


class ReviewChoice(serializers.Serializer):
    choice = serializers.CharField()


class RankedSystemSerializer(serializers.Serializer):
    system = serializers.CharField()
    run = serializers.IntegerField(allow_null=True)
    strength = FigureSerializer(help_text="Bradley–Terry, in log odds; the strengths sum to zero.")
    win_rate = FigureSerializer()
    role_accuracy = FigureSerializer()


class HeadToHeadSerializer(serializers.Serializer):
    system = serializers.CharField()
    against = serializers.CharField()
    wins = serializers.IntegerField()
    ties = serializers.IntegerField()
    losses = serializers.IntegerField()
    win_rate = FigureSerializer()
    p = serializers.FloatField(allow_null=True, help_text="That raters like the two equally.")
    corrected_p = serializers.FloatField(allow_null=True, help_text="By Holm's method, over all pairs.")
    holds = serializers.BooleanField()


class RaterHabitsSerializer(serializers.Serializer):
    rater = serializers.CharField()
    answered = serializers.IntegerField()
    control_rate = FigureSerializer(allow_null=True, help_text="How often they chose the true turn.")
    left_rate = FigureSerializer()
    role_accuracy = FigureSerializer()


class RatersAgreementSerializer(serializers.Serializer):
    question = serializers.CharField()
    observed = FigureSerializer()
    fleiss_kappa = FigureSerializer()
    krippendorff_alpha = FigureSerializer()


class RaterPairSerializer(serializers.Serializer):
    question = serializers.CharField()
    raters = serializers.ListField(child=serializers.CharField())
    cohen_kappa = FigureSerializer()


class StudyResultsSerializer(serializers.Serializer):
    systems = RankedSystemSerializer(many=True)
    pairs = HeadToHeadSerializer(many=True)
    raters = RaterHabitsSerializer(many=True)
    agreement = RatersAgreementSerializer(many=True)
    rater_pairs = RaterPairSerializer(many=True)
