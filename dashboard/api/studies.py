"""Blind review."""

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import Right
from dashboard import tables
from dashboard.api import study_shapes as shapes
from dashboard.api.compare import EXPORT, FILES
from dashboard.api.training import valid
from dashboard.api.within import AnyAccept, InCorpus, actor_of
from dashboard.models import Rater, Study
from dashboard.reviews import questions, studies
from modeling.conversation.decoding import Decoding
from worker import reply_sets
from worker.held_out import conversation_runs


class Studies(InCorpus):
    @extend_schema(operation_id="studies_list", responses=shapes.StudySerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        page = self.paginate_queryset(studies.studies_for(actor_of(request), self.corpus()))
        return self.get_paginated_response(shapes.StudySerializer(page, many=True).data)

    @extend_schema(request=shapes.NewStudy, responses={201: shapes.StudySerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Raters can start once the study's job has written its replies."""
        actor, corpus, asked = (
            actor_of(request),
            self.corpus(Right.MANAGE),
            valid(shapes.NewStudy, request.data),
        )
        asked |= {
            "runs": conversation_runs(actor, corpus, asked["runs"]),
            "decoding": Decoding.parse(asked["decoding"]),
        }
        return Response(shapes.StudySerializer(studies.create(actor, corpus, **asked)).data, status=201)


class OfStudy(InCorpus):
    def study(self) -> Study:
        return studies.get_study(actor_of(self.request), self.corpus(), self.kwargs["study"])

    def rater(self) -> Rater:
        return questions.rater_of(actor_of(self.request), self.study())

    def state(self) -> Response:
        return Response(shapes.StudySerializer(self.study()).data)


class OneStudy(OfStudy):
    @extend_schema(responses=shapes.StudySerializer)
    def get(self, request: Request, pk: int, study: int) -> Response:
        return self.state()

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, study: int) -> Response:
        reply_sets.delete(actor_of(request), self.study().replies)
        return Response(status=204)


class Raters(OfStudy):
    @extend_schema(request=shapes.NewRaters, responses=shapes.StudySerializer)
    def post(self, request: Request, pk: int, study: int) -> Response:
        studies.add_raters(actor_of(request), self.study(), valid(shapes.NewRaters, request.data)["raters"])
        return self.state()


class Close(OfStudy):
    @extend_schema(request=None, responses=shapes.StudySerializer)
    def post(self, request: Request, pk: int, study: int) -> Response:
        studies.close(actor_of(request), self.study())
        return self.state()


class HandIn(OfStudy):
    @extend_schema(request=None, responses=shapes.StudySerializer)
    def post(self, request: Request, pk: int, study: int) -> Response:
        """Make your answers final."""
        questions.hand_in(self.rater())
        return self.state()


class Questions(OfStudy):
    @extend_schema(responses=shapes.ReviewQuestionSerializer(many=True))
    def get(self, request: Request, pk: int, study: int) -> Response:
        """Your questions, in your own order."""
        rater = self.rater()
        numbers = self.paginate_queryset(range(1, rater.study.question_count + 1)) or []
        asked = questions.ask(rater, numbers)
        return self.get_paginated_response(shapes.ReviewQuestionSerializer(asked, many=True).data)


class OneQuestion(OfStudy):
    @extend_schema(request=shapes.ReviewChoice, responses=shapes.ReviewQuestionSerializer)
    def put(self, request: Request, pk: int, study: int, number: int) -> Response:
        """Answer a question. Sending the answer again changes nothing."""
        rater = self.rater()
        questions.answer(rater, number, valid(shapes.ReviewChoice, request.data)["choice"])
        return Response(shapes.ReviewQuestionSerializer(questions.ask(rater, [number])[0]).data)


class Results(OfStudy):
    content_negotiation_class = AnyAccept

    @extend_schema(
        parameters=[EXPORT[0], OpenApiParameter("table", enum=studies.TABLES)],
        responses={(200, "application/json"): shapes.StudyResultsSerializer, **FILES},
    )
    def get(self, request: Request, pk: int, study: int) -> HttpResponse:
        """Refused to a rater who has not handed in."""
        from dashboard.reviews.results import results_of
        from dashboard.reviews.tables import table_named

        found = self.study()
        studies.require_sight(actor_of(request), found)
        if format := request.query_params.get("export"):
            return tables.download(table_named(found, request.query_params.get("table", "ranking")), format)
        return Response(shapes.StudyResultsSerializer(results_of(found)).data)


_STUDY = "corpora/<int:pk>/studies/<int:study>/"
urlpatterns = [
    path("corpora/<int:pk>/studies/", Studies.as_view(), name="studies"),
    path(_STUDY, OneStudy.as_view(), name="study"),
    path(_STUDY + "raters/", Raters.as_view(), name="study-raters"),
    path(_STUDY + "close/", Close.as_view(), name="study-close"),
    path(_STUDY + "hand-in/", HandIn.as_view(), name="study-hand-in"),
    path(_STUDY + "questions/", Questions.as_view(), name="study-questions"),
    path(_STUDY + "questions/<int:number>/", OneQuestion.as_view(), name="study-question"),
    path(_STUDY + "results/", Results.as_view(), name="study-results"),
]
