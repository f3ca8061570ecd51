"""Inputs that the tests of sharing have in common."""

import re
from html.parser import HTMLParser

import pandas as pd

import pa_engine as pa

NAMES = (
    "<img src=zq1.png onerror=alert(1)>",
    "![zq2](zq2.png) **b**",
    r"$\frac{zq3$ \input{x} 100% #1",
    "</pre></title><script src=zq4.js></script>",
    'it\'s "zq5"; $(echo) `x` {{ 7*7 }}',
    "--zq6",
)
COLUMNS = ("<img src=zq7.png>", "$zq8_{$", "![zq9](zq9.png)")


def named_rows(broadcasters, columns=("source", "target", "time")):
    """A CSV of 1,500 ordinary messages, with a run of 60 from each broadcaster. Every name holds "zq"."""
    parameters = pa.Parameters(alpha=0.3, beta=0.5, gamma=0.2, delta_in=1, delta_out=4)
    ends = pa.simulate(parameters, 1500, seed=3).to_frame()[["source", "target"]].to_numpy()
    rows = [(f"zq-user{a}", f"zq-user{b}") for a, b in ends]
    for place, name in enumerate(broadcasters):
        rows[700 + 130 * place : 700 + 130 * place] = [(name, f"zq-user{n}") for n in range(100, 160)]
    frame = pd.DataFrame(rows).assign(time=pd.date_range("2024-01-01", periods=len(rows), freq="h"))
    return frame.to_csv(index=False, header=list(columns)).encode()


class Page(HTMLParser):
    """A report as a browser parses it: its tags, their attributes, its text and its blocks of code."""

    def __init__(self, content):
        super().__init__()
        self.tags, self.attributes, self.code, self._texts = [], [], [], []
        self.feed(content.decode())
        self.text = re.sub(r"[ \n]+", " ", "".join(self._texts))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        if self.lasttag == "pre" and data.strip():
            self.code.append(data)
        if self.lasttag != "style":
            self._texts.append(data)
