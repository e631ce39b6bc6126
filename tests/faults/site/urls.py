from django.urls import include, path
from rest_framework.decorators import api_view
from rest_framework.response import Response

from annotation.models import Corpus
from worker.jobs import submit
from worker.kinds import all_kinds


@api_view(["POST"])
def start(request, kind):
    corpus = Corpus.objects.filter(pk=request.data.get("corpus")).first()
    return Response({"id": submit(request.user, all_kinds()[kind], corpus, request.data, kind).pk})


urlpatterns = [path("api/v1/start/<kind>/", start), path("", include("dashboard.urls"))]
