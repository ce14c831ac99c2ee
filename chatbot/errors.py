"""The error that every interface shows to the user as it is."""

from pydantic import ValidationError


class ChatbotError(Exception):
    """A problem that the user can fix, stated in one sentence."""


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    where = ".".join(map(str, problem["loc"]))
    what = problem["msg"][0].lower() + problem["msg"][1:]
    return f"{where}: {what}" if where else what
