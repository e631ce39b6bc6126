from django.db.models import QuerySet
from django.http import HttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.agreement import SCOPES, Report
from annotation.history import with_standing_labels
from annotation.models import Mention
from dashboard import agreement, tables
from dashboard.api.figures import FigureSerializer
from dashboard.api.labels import LabelledMentionSerializer
from dashboard.api.queue import parsed
from dashboard.api.within import AnyAccept, InCorpus, actor_of


class AgreementQuery(serializers.Serializer):
    scope = serializers.ChoiceField(
        list(SCOPES), default="all", help_text="A class means it against the rest."
    )
    annotator = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False), default=list, help_text="Only these; repeat it."
    )
    export = serializers.ChoiceField(
        list(tables.FORMATS), required=False, help_text="Send a table as a file."
    )
    table = serializers.ChoiceField(agreement.TABLES, default="overall")


class CoefficientsSerializer(serializers.Serializer):
    observed_agreement = FigureSerializer()
    fleiss_kappa = FigureSerializer()
    krippendorff_alpha = FigureSerializer()


class CohenKappaSerializer(FigureSerializer):
    annotators = serializers.ListField(child=serializers.CharField())
    observed_agreement = FigureSerializer()
    confusion = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="A row for each class of the first annotator, in the order of `classes`.",
    )


class StretchSerializer(serializers.Serializer):
    until = serializers.DateTimeField()
    krippendorff_alpha = FigureSerializer()


class AgreementSerializer(CoefficientsSerializer):
    cohen_kappa = CohenKappaSerializer(many=True)
    scope = serializers.CharField()
    annotators = serializers.ListField(child=serializers.CharField())
    classes = serializers.ListField(child=serializers.CharField())
    by_class = serializers.DictField(child=CoefficientsSerializer())
    trend = StretchSerializer(many=True)


class AgreementView(InCorpus):
    content_negotiation_class = AnyAccept

    @extend_schema(parameters=[AgreementQuery], responses=AgreementSerializer, tags=["agreement"])
    def get(self, request: Request, pk: int) -> HttpResponse:
        """Agreement on the independent labels."""
        corpus = self.corpus()
        asked = parsed(AgreementQuery, request.query_params)
        report = Report(actor_of(request), corpus, asked["scope"], asked["annotator"])
        if "export" in asked:
            return tables.download(agreement.table(report, asked["table"]), asked["export"])
        return Response(agreement.as_json(report))


class CellQuery(serializers.Serializer):
    scope = serializers.ChoiceField(list(SCOPES), default="all")
    a = serializers.CharField(help_text="An annotator.")
    row = serializers.CharField(help_text="The class that they gave.")
    b = serializers.CharField(help_text="The other annotator.")
    column = serializers.CharField(help_text="The class that the other gave.")


@extend_schema(parameters=[CellQuery], tags=["agreement"])
class Cell(InCorpus, generics.ListAPIView):
    """The mentions behind a cell of a confusion matrix."""

    serializer_class = LabelledMentionSerializer
    queryset = Mention.objects.none()

    def get_queryset(self) -> QuerySet[Mention]:
        corpus, asked = self.corpus(), parsed(CellQuery, self.request.query_params)
        report = Report(actor_of(self.request), corpus, asked["scope"])
        return with_standing_labels(report.cell((asked["a"], asked["row"]), (asked["b"], asked["column"])))


urlpatterns = [
    path("corpora/<int:pk>/agreement/", AgreementView.as_view(), name="agreement"),
    path("corpora/<int:pk>/agreement/mentions/", Cell.as_view(), name="agreement-cell"),
]
