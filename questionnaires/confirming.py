"""The page that stands before anything that cannot be undone."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def is_confirmed(request: HttpRequest) -> bool:
    return "confirmed" in request.POST


def ask_to_confirm(request: HttpRequest, *, question: str, consequence: str, action: str, back: str) -> HttpResponse:
    context = {"question": question, "consequence": consequence, "action": action, "back": back}
    return render(request, "confirm.html", context)
