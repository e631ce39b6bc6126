from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.response import Response

from annotation import sample
from annotation.models import Corpus
from dashboard.api.corpora import CorpusSerializer


@extend_schema(request=None, responses={201: CorpusSerializer}, tags=["corpora"])
@api_view(["POST"])
def load_sample(request: Any) -> Response:
    """Load the sample corpus. Loading it again adds nothing."""
    corpus = Corpus.objects.get(pk=sample.load(request.user).corpus)
    return Response(CorpusSerializer(corpus, context={"request": request}).data, status=201)


urlpatterns = [path("corpora/sample/", load_sample, name="sample")]
