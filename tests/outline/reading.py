"""An outline as a reader meets it: every text, and the figures in them."""

import re

import pytest

from pa_engine.analysis.configuration import View
from pa_engine.outline.blocks import Cards, Code, Control, Heading, Row, Table, Terms, Text, Title
from pa_engine.outline.charts.spec import Chart
from pa_engine.outline.documents import report_chapters
from pa_engine.render.gathering import written

UNREADABLE = re.compile(
    r"\b(nan|NaN|inf|None(?! of \d)|NaT)\b|\d[eE][-+]\d|\.0{6}|\d{8}|(,000){3}|-\d*\.\d|−0(\.0+)?\b(?!\.)|"
    r"(?<![\d,.-])(?<!to )\b1 (edge|node|account|message|link|tie|paper|citation|run|change|window|choice)s\b|"
    r"(?<![\d,.−])\b(?P<limit>[\d.,]+%?|over 99%) to (?P=limit)(?![\d.,]*\d)(?!%)|\(\)|\.\.| {2}| [,.;]"
)


def report_blocks(analysis, view=None, without=("How it was made",), dataset=None):
    view = view or View()
    history, reduced = analysis.full.has_history, analysis.reduced is not None
    chapters = report_chapters(view, history=history, reduced=reduced, sweep=True)
    sections = [section for name, listed in chapters.items() if name not in without for section in listed]
    return written(analysis, sections, view, dataset)


def flat(blocks):
    return [item for block in blocks for item in (block.blocks if isinstance(block, Row) else [block])]


def charts_in(blocks):
    return {item.name: item for item in flat(blocks) if isinstance(item, Chart)}


def cards_in(blocks):
    return {card.question: card for block in blocks if isinstance(block, Cards) for card in block.findings}


def texts_in(blocks):
    """Every text that a reader sees, hovers and axes included."""
    return [str(text) for block in flat(blocks) for text in _texts(block) if text]


def _texts(block):
    match block:
        case Title():
            return [block.text, *block.leads]
        case Heading():
            return [block.text, block.lead]
        case Text():
            return block.paragraphs
        case Cards():
            return [text for card in block.findings for text in vars(card).values()]
        case Terms():
            return [*block.meanings, *block.meanings.values()]
        case Table():
            return [*block.cells.columns, *block.cells.to_numpy().ravel()]
        case Chart():
            axes = [text for axes in block.axes for axis in axes for text in (axis.title, *(axis.ticks or {}).values())]
            marks = [text for panel in block.panels for mark in panel.marks for text in (mark.name, *mark.hover)]
            return [block.title, block.guide, *axes, *marks]
        case Code() | Control():
            return []
    raise TypeError(block)


def figure(text):
    """What a printed number or share stands for, as far as it was rounded."""
    if text in ("over 99%", "under 0.1%"):
        return pytest.approx(0.9975 if text == "over 99%" else 0.0005, abs=0.0026)
    if text.endswith("%"):
        return pytest.approx(float(text[:-1]) / 100, abs=0.00501)
    return pytest.approx(float(text.replace(",", "").replace("−", "-").replace("∞", "inf")), rel=0.006)
