"""Personas, each read from one TOML file."""

import tomllib
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, ValidationError

from chatbot import paths
from chatbot.affect.space import Emotion
from chatbot.errors import ChatbotError, first_problem
from chatbot.message import Message
from chatbot.text import Language

USER = "user"  # the speaker of the user's messages, so no persona's name

AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Trait = Annotated[float, Field(ge=0, le=1, strict=True)]
Traits = tuple[Trait, Trait, Trait, Trait, Trait]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]
Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=400)]


class Strict(BaseModel):
    """A misspelt key is an error, not a setting that is silently lost."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Bilingual(Strict):
    en: Line
    zh: Line

    def __getitem__(self, language: Language) -> str:
        return self.en if language == "en" else self.zh


class Example(Strict):
    user: Line
    emotion: Annotated[Emotion, AnyCase]
    reply: Line


class Persona(Strict):
    name: Name
    name_zh: Name
    big_five: Traits
    description: Bilingual
    manner: Line
    facts: tuple[Line, ...] = Field(max_length=10)
    greeting: Bilingual
    examples: tuple[Example, ...] = Field(max_length=10)

    def greet(self, language: Language) -> Message:
        return Message(self.name, self.greeting[language], language, self.greeting.en)


def read_persona(path: Path) -> Persona:
    try:
        persona = Persona.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        problem = first_problem(error)
    except UnicodeDecodeError:
        problem = "it is not saved as UTF-8"
    except (tomllib.TOMLDecodeError, OSError) as error:
        problem = str(error)
    else:
        if persona.name.casefold() != USER:
            return persona
        problem = f'the name "{persona.name}" is reserved'
    raise ChatbotError(f"The persona file {path} is broken: {problem}.")


class Cast:
    """The six friends, and the user's own personas, which replace a friend of the same name."""

    def __init__(self, own: bool = True) -> None:
        folders = [paths.PERSONALITIES, paths.home() / "personalities"] if own else [paths.PERSONALITIES]
        personas = (read_persona(file) for folder in folders for file in sorted(folder.glob("*.[tT][oO][mM][lL]")))
        self.personas = list({persona.name.casefold(): persona for persona in personas}.values())

    def __getitem__(self, name: str) -> Persona:
        for persona in self.personas:
            if name.strip().casefold() in (persona.name.casefold(), persona.name_zh.casefold()):
                return persona
        known = ", ".join(persona.name for persona in self.personas)
        raise ChatbotError(f"There is no persona called {name[:40]!r}; choose one of {known}.")
