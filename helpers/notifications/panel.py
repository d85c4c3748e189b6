"""A notebook panel in which the person accepts and rejects rules."""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import ipywidgets as widgets

Row = tuple[
    str, str, Sequence[Callable[[], object]]
]  # A rule's sentence, its decision, and what its buttons do.


class Panel(widgets.VBox):  # type: ignore[misc]
    """A row for each rule that hides: its sentence, and buttons."""

    def __init__(self, rows: Callable[[], Iterable[Row]]) -> None:
        super().__init__()
        self.rows = rows
        self.draw()

    def draw(self) -> None:
        """Show the rows as they are now."""
        self.children = [_row(*row) for row in self.rows()] or [
            widgets.Label("There is no rule to propose yet.")
        ]

    def __repr__(self) -> str:
        return f"Panel of {len(self.children)} rows"


def _row(sentence: str, decision: str, presses: Sequence[Callable[[], object]]) -> Any:
    buttons = []
    for label, press in zip(("Accept", "Reject"), presses, strict=True):
        chosen = decision.startswith(label.lower())
        buttons.append(
            widgets.Button(description=f"✓ {label}ed" if chosen else label, layout={"width": "8em"})
        )
        buttons[-1].on_click(lambda _, press=press: press())
    text = widgets.HTML(f'<div style="line-height: 1.4">{html.escape(sentence)}</div>')
    return widgets.VBox([text, widgets.HBox(buttons)])
