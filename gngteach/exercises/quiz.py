"""Predict, then reveal."""

import html
from functools import partial
from itertools import cycle, islice
from typing import Any

import ipywidgets as ipw

from ..algorithms.base import Algorithm
from ..widgets.app import App, button, replace_children, styled
from ..widgets.player import Player
from .questions import Question, makers_for

HELPFUL_LAYERS = {"Names": True, "Error circles": True, "Fade free pixels": False}


class Quiz(App):
    """Questions about what an algorithm will do next. It works on a copy, from where it stands."""

    def __init__(self, algorithm: Algorithm[Any]) -> None:
        makers = makers_for(algorithm)
        if not makers:
            raise TypeError(f"Quiz has no questions about a {type(algorithm).__name__}.")
        super().__init__()
        self.algorithm = algorithm.fork()
        self._makers, self._kinds = cycle(makers), len(makers)
        self.asked = self.right = 0
        self.question: Question | None = None
        self.player = Player(self.algorithm, controls=["pseudocode"])
        self.player.transport.layout.display = "none"
        for name in set(HELPFUL_LAYERS) & set(self.player.view.layers):
            self.player.side.options[name].value = HELPFUL_LAYERS[name]
        self.prompt, self.answers = styled(ipw.HTML(), "prompt"), styled(ipw.HBox(), "row")
        self.feedback = self.player.words
        self.children = self.prompt, self.answers, self.player, self.notice
        self.ask()
        self.player.on_rest = self._follow_edits

    def ask(self) -> None:
        """Go on to the next question. When none is left, start the run again."""
        self.question = self._next_question()
        if self.question is None:
            self.algorithm.seek(0)
            self.question = self._next_question()
        if self.question is None:
            raise ValueError("This run is too short or too small to ask anything about.")
        self._revision = self.algorithm.revision
        self.prompt.value = html.escape(self.question.text)
        choices = [
            button(option, "Answer", self.guarded(partial(self.answer, option)))
            for option in self.question.options
        ]
        replace_children(self.answers, choices)
        self.player.say("Choose an answer above. The algorithm then shows what it does.")

    def answer(self, option: str) -> None:
        """Judge a choice, and let the algorithm show what it does."""
        question, self.question = self.question, None
        if question is None:
            return
        question.reveal(self.algorithm)
        correct = option in question.correct
        self.asked, self.right = self.asked + 1, self.right + correct
        verdict = "Right." if correct else f"No. {question.options[option]}".strip()
        for choice in self.answers.children:
            choice.disabled = True
            choice.button_style = "primary" if choice.description in question.correct else ""
        onward = button("Next question", "Run on to the next question", self.guarded(self.ask))
        score = ipw.Label(f"{self.right} of {self.asked} right")
        self.answers.children += (styled(onward, "gap"), score)
        self.player.say(f"{verdict} {self.algorithm.state.explanation}")

    def still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return self.player.still()

    def _follow_edits(self) -> None:
        """A hand edit in the picture makes the open question untrue."""
        if self.question is not None and self.algorithm.revision is not self._revision:
            self.ask()

    def _next_question(self) -> Question | None:
        for maker in islice(self._makers, 3 * self._kinds):
            if question := maker(self.algorithm):
                return question
        return None
