"""The book's one plot style, and sliders that work without a running Python."""

import base64
import html
import io
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from .errors import DataError

if TYPE_CHECKING:
    import matplotlib.axes

Axes: TypeAlias = "matplotlib.axes.Axes"  # In words, since matplotlib loads only when something is drawn.

# Okabe and Ito's colour-blind-safe palette, in an order that keeps neighbours far apart.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555"]
STYLE = Path(__file__).with_name("book.mplstyle")
MAX_FRAMES = 50


def use_style() -> None:
    """Draw all later figures in the book's style, which is sized to read on a phone.

    >>> import matplotlib.pyplot as plt
    >>> use_style()
    >>> plt.rcParams["figure.figsize"]
    [5.0, 3.3]
    """
    if "matplotlib" in sys.modules:
        import matplotlib.style

        matplotlib.style.use(STYLE)
    else:  # It takes seconds to load in a browser, and it reads this file when it does.
        os.environ["MATPLOTLIBRC"] = str(STYLE)


def axes(ax: "Axes | None") -> Axes:
    """The axes given, or those of a new figure."""
    import matplotlib.pyplot as plt

    return ax or plt.subplots()[1]


def legend_above(ax: Axes, columns: int = 2) -> Axes:
    """Put the legend above the axes, where it hides no data on a small screen."""
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=columns, borderaxespad=0, columnspacing=1)
    return ax


def slider(draw: Callable[[Any, Axes], object], name: str, values: Iterable[Any], start: Any = None) -> Any:
    """A slider over figures that are all drawn now, so that it also works on a static page.

    Parameters
    ----------
    draw
        A function ``draw(value, ax)``. Fix the axes' limits in it, so that frames can be compared.
        If it returns a sentence, that is shown under the frame and read by screen readers.
    name, values, start
        The slider's label, its stops, and the one to show first.

    Examples
    --------
    >>> slider(lambda slope, ax: ax.plot([0, slope]), "slope", [1, 2, 3], start=2)
    Slider over 3 values of slope
    """
    import ipywidgets as widgets

    stops = list(values)
    if not 2 <= len(stops) <= MAX_FRAMES or (start is not None and start not in stops):
        raise DataError(f"A slider needs 2 to {MAX_FRAMES} values, and `start` must be one of them.")
    labels = [f"{value:g}" if isinstance(value, float) else str(value) for value in stops]
    frames = [
        widgets.HTML(_frame(draw, v, f"{name} = {text}")) for v, text in zip(stops, labels, strict=True)
    ]
    first = 0 if start is None else stops.index(start)
    handle = widgets.SelectionSlider(
        options=labels,
        index=first,
        description=name,
        layout={"width": "98%"},
        style={"description_width": "auto"},
    )
    if hasattr(widgets, "Stack"):
        stack = widgets.Stack(frames, selected_index=first)
        widgets.jslink((handle, "index"), (stack, "selected_index"))
    else:  # Colab has ipywidgets 7, where the kernel must swap the frames.
        stack = widgets.Box([frames[first]])
        handle.observe(lambda change: setattr(stack, "children", [frames[change.new]]), "index")

    class Slider(widgets.VBox):  # type: ignore[misc]
        def __repr__(self) -> str:
            return f"Slider over {len(stops)} values of {name}"

    return Slider([handle, stack], layout={"max_width": "34rem"})


def _frame(draw: Callable[[Any, Axes], object], value: Any, label: str) -> str:
    import matplotlib.pyplot as plt
    from PIL import Image

    figure, ax = plt.subplots()
    try:
        result = draw(value, ax)
        full, small = io.BytesIO(), io.BytesIO()
        figure.savefig(full, format="tiff")
    finally:
        plt.close(figure)
    # A palette makes the page a third of the size.
    Image.open(full).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(small, "png")
    sentence = html.escape(result) if isinstance(result, str) else ""
    source = "data:image/png;base64," + base64.b64encode(small.getvalue()).decode()
    image = f'<img src="{source}" alt="The figure at {html.escape(label)}. {sentence}" style="width: 100%">'
    return image + (f'<p style="line-height: 1.4">{sentence}</p>' if sentence else "")
