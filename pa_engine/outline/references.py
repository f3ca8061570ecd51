"""The works that a methods paragraph cites."""

from pa_engine.runtime.version import __version__

PAPER = (
    "Wan, P., Wang, T., Davis, R. A. and Resnick, S. I. (2017). Fitting the linear preferential attachment model. "
    "Electronic Journal of Statistics, 11(2), 3738–3780. arXiv:1703.03095."
)
SOFTWARE = f"The pa-engine contributors. pa-engine, version {__version__}. Computer software."

BIBTEX = f"""@article{{wan2017fitting,
  author  = {{Wan, Phyllis and Wang, Tiandong and Davis, Richard A. and Resnick, Sidney I.}},
  title   = {{Fitting the linear preferential attachment model}},
  journal = {{Electronic Journal of Statistics}},
  year    = {{2017}},
  volume  = {{11}},
  number  = {{2}},
  pages   = {{3738--3780}}
}}
@misc{{pa-engine,
  author = {{{{The pa-engine contributors}}}},
  title  = {{pa-engine}},
  note   = {{Computer software, version {__version__}}}
}}"""

_OTHER_WORKS = {
    "Bollobás": (
        "Bollobás, B., Borgs, C., Chayes, J. and Riordan, O. (2003). Directed scale-free graphs. Proceedings of the "
        "Fourteenth Annual ACM-SIAM Symposium on Discrete Algorithms, 132–139."
    ),
    "Price": (
        "Price, D. de S. (1976). A general theory of bibliometric and other cumulative advantage processes. Journal of "
        "the American Society for Information Science, 27(5), 292–306."
    ),
    "Barabási": (
        "Barabási, A.-L. and Albert, R. (1999). Emergence of scaling in random networks. Science, 286, 509–512."
    ),
    "Myllymäki": (
        "Myllymäki, M., Mrkvička, T., Grabarnik, P., Seijo, H. and Hahn, U. (2017). Global envelope tests for spatial "
        "processes. Journal of the Royal Statistical Society, Series B, 79(2), 381–404."
    ),
}


def further_references(paragraph: str) -> list[str]:
    """The works that a methods paragraph cites besides `PAPER` and `SOFTWARE`."""
    return [work for author, work in _OTHER_WORKS.items() if author in paragraph]
