"""A notebook panel in which the person accepts and rejects rules."""

import html
from typing import Any

import ipywidgets as widgets


class Panel(widgets.VBox):  # type: ignore[misc]
    """A row for each rule that hides: its sentence, and buttons."""

    def __repr__(self) -> str:
        return f"Panel of {len(self.children)} rows"


def panel(miner: Any) -> Panel:
    """The panel for a fitted miner. A press changes the miner at once, and any change redraws it."""
    box = Panel()

    def draw() -> None:
        rules = miner.rules.query("decision != ''")
        rows = [row(number, rule["sentence"], rule["decision"]) for number, rule in rules.iterrows()]
        box.children = rows or [widgets.Label("There is no rule to propose yet.")]

    def button(number: int, label: str, decision: str) -> Any:
        chosen = decision.startswith(label.lower())
        made = widgets.Button(description=f"✓ {label}ed" if chosen else label, layout={"width": "8em"})
        meant = miner.decision(number, label == "Accept")  # A press may arrive after a refit.
        made.on_click(lambda _: miner.decide(meant))
        return made

    def row(number: int, sentence: str, decision: str) -> Any:
        text = widgets.HTML(f'<div style="line-height: 1.4">{html.escape(sentence)}</div>')
        return widgets.VBox([text, widgets.HBox([button(number, b, decision) for b in ("Accept", "Reject")])])

    draw()
    miner.watch(draw)
    return box
