"""The screen on which a rater answers. Each answer is saved before the next question is shown."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from dashboard.pages.requests import SignedIn
from dashboard.pages.reviews import find
from dashboard.pages.studio_query import number_in, whole_number
from dashboard.reviews import questions

SIDES = {"left": ("1", "Left is better"), "tie": ("2", "About the same"), "right": ("3", "Right is better")}


def judge(request: SignedIn, pk: int, study_pk: int) -> HttpResponse:
    study = find(request, pk, study_pk)
    rater = questions.rater_of(request.user, study)
    if request.method == "POST":
        saved = whole_number("question", request.POST.get("question")) or 0
        questions.answer(rater, saved, request.POST.get("choice", ""))
        if not request.htmx:
            return redirect(request.path)
        number = questions.next_unanswered(rater, saved)
    elif rater.handed_in:
        return redirect(study)
    else:
        number = number_in(request, "question") or questions.next_unanswered(rater)
    context = {"corpus": study.replies.corpus, "study": study, "answered": rater.answers.count()}
    if number:
        [question] = questions.ask(rater, [number])
        choices = [
            (choice, *(SIDES[choice] if question.kind == "better" else (key, choice.capitalize())))
            for key, choice in enumerate(question.choices, 1)
        ]
        context |= {"question": question, "choices": choices}
    return render(request, "reviews/judge.html", context)


urlpatterns = [path("corpora/<int:pk>/reviews/<int:study_pk>/judge/", judge, name="review-judge")]
