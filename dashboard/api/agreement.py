from django.http import HttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.agreement import SCOPES, Report
from dashboard import agreement, tables
from dashboard.api.figures import FigureSerializer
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


urlpatterns = [path("corpora/<int:pk>/agreement/", AgreementView.as_view(), name="agreement")]
