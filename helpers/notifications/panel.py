"""A notebook panel in which the person accepts and rejects rules."""

import html
from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as widgets

from .rules.rule import Rule


class Panel(widgets.VBox):  # type: ignore[misc]
    """A row for each rule that hides: its sentence, and buttons.

    `rules` gives each rule with its decision, and `press` what a button does that accepts one or rejects it.
    """

    def __init__(self, rules: Callable[[], Iterable[tuple[Rule, str]]], press: Callable[..., Any]) -> None:
        super().__init__()
        self.rules, self.press = rules, press
        self.draw()

    def draw(self) -> None:
        """Show the rules as they are now."""
        rows = [self._row(rule, decision) for rule, decision in self.rules() if rule.hides]
        self.children = rows or [widgets.Label("There is no rule to propose yet.")]

    def _row(self, rule: Rule, decision: str) -> Any:
        buttons = []
        for label in ("Accept", "Reject"):
            shown = f"✓ {label}ed" if decision.startswith(label.lower()) else label
            buttons.append(widgets.Button(description=shown, layout={"width": "8em"}))
            pressed = self.press(rule, label == "Accept")
            buttons[-1].on_click(lambda _, pressed=pressed: pressed())
        text = widgets.HTML(f'<div style="line-height: 1.4">{html.escape(rule.sentence)}</div>')
        return widgets.VBox([text, widgets.HBox(buttons)])

    def __repr__(self) -> str:
        return f"Panel of {len(self.children)} rows"
