"""A result on its own, as a notebook or `print` shows it. `Displayed` is the way in."""

from typing import Any

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.network_analysis import NetworkAnalysis
from pa_engine.analysis.results import NetworkResults
from pa_engine.outline.blocks import Block, Row, Text
from pa_engine.outline.charts.spec import Chart
from pa_engine.outline.documents import CHARTED, SUMMARY
from pa_engine.outline.sections import degrees, over_time
from pa_engine.outline.single_results import blocks_of
from pa_engine.render.gathering import written
from pa_engine.render.markup import CSS, block_html
from pa_engine.render.terminal import outline_text
lazy from pa_engine.render.plotly import figure

_HINTS = {
    "order": 'If the rows are in the order in which the edges arrived, read them with order="file". If the nodes are '
    'numbered as they arrived, as by a graph generator, use order="nodes". '
    "A table of their dates goes in nodes=."
}
_LAYOUT = ".pa-result { display: grid; gap: 0.8rem; max-width: 62rem; } .pa-result h1.pa-title { font-size: 1.4rem; }"


def html_of(result: object) -> str:
    """The result as HTML. Its charts are drawings, so they show in any viewer and need no script."""
    body = "".join(block_html(block, level=3) for block in _blocks(result))
    return f'<style>{CSS}{_LAYOUT}</style><div class="pa-result">{body}</div>'


def text_of(result: object) -> str:
    """The result as text."""
    return outline_text(_blocks(result))


def verdict_of(result: object) -> str:
    """The result's cautions and its verdict."""
    texts = (block for block in _blocks(result) if isinstance(block, Text) and block.tone in ("caution", "verdict"))
    return " ".join(paragraph for text in texts for paragraph in text.paragraphs if paragraph)


def figures_of(result: object) -> dict[str, Any]:
    """The result's charts by name, as Plotly figures. An analysis has more than it shows at first."""
    blocks = written(result, CHARTED) if isinstance(result, Analysis) else _blocks(result)
    items = (item for block in blocks if isinstance(block, Row) for item in block.blocks)
    return {item.name: figure(item, titled=True) for item in items if isinstance(item, Chart)}


def _blocks(result: object) -> list[Block]:
    if isinstance(result, Analysis):
        main = over_time.at_a_glance if result.full.has_history else degrees.beside_the_model
        return written(result, [*SUMMARY, main], hints=_HINTS)
    return list(blocks_of(NetworkResults.of(result, ["test"]) if isinstance(result, NetworkAnalysis) else result))
