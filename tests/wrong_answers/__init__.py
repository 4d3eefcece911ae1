"""Plausible wrong answers. ``lessonNN.WRONG`` maps each exercise to (answer, words of advice)."""
