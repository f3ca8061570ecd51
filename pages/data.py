"""What was read from the file, and is that right?"""

import streamlit as st

from pa_engine.dashboard import reading
from pa_engine.dashboard.downloads import ICON, network_downloads
from pa_engine.dashboard.elements import show, show_text
from pa_engine.dashboard.messages import READING, show_unread, worded
from pa_engine.dashboard.rerun import current
from pa_engine.dashboard.waiting import show_absence
from pa_engine.io.messages import NeedsChoice, ReadError
from pa_engine.outline.blocks import Heading, Table, Title
from pa_engine.outline.findings import sizes
from pa_engine.outline.tables import first_edges
from pa_engine.runtime.resources import DATA_FOLDER

rerun = current()
visit, unread = rerun.visit, rerun.visit.unread

if unread is not None:
    name = "Your file" if visit.hidden else unread.files.edges.name
    was_read = visit.find(unread.request.key)
    if was_read or unread.has_rows or isinstance(unread.error, NeedsChoice):
        show(Title("Data", [f"{name} {'cannot be read in this way' if was_read else 'is not read yet'}."]))
        known = unread.error.reading if isinstance(unread.error, ReadError) else None
        reading.show_file(unread.request.key, unread.files, known)
    else:  # no option makes a network of a picture
        show(Title("Data", [f"{name} cannot be read."]))
        show_unread(READING)
elif visit.opened is None:
    show_absence(rerun)
else:
    source, analysis, files = rerun.source, rerun.analysis, rerun.opened.files
    show(Title("Data", [f"What was read, and is that right? Network: {source.title}."], source.simulated))
    if files is not None:
        if source.network.reading is not None and (notes := source.network.reading.notes):
            show_text(" ".join(worded(note, files) for note in notes), tone="note")
        reading.show_file(visit.shown, files, source.network.reading)
    if source.network.reading is not None:
        reading.show_record(source.network.reading, files)
    show(Heading("The network that is analysed", f"{source.description} {sizes(rerun.results())}".strip()))
    show(Table("First edges", first_edges(analysis.full.network, rerun.words), numeric=False))
    for part in analysis.parts if analysis.removes_edges else [analysis.full]:
        # The fit takes the edges of a moment in an order of its own, but a download keeps the file's.
        is_whole = part.network is analysis.network.in_moment_order
        network_downloads(analysis.network if is_whole else part.network, f"{part.name}-network")

show(
    Heading(
        "Bring your own",
        "A row for each edge, with its two ends and its time, in any order. CSV and other text, Excel, Parquet, JSON, "
        "GraphML, GEXF, GML, Pajek, Matrix Market and mbox are read, also when compressed.",
    )
)
st.download_button("A sample file", (DATA_FOLDER / "sample.csv").read_bytes, "sample.csv", on_click="ignore", icon=ICON)

show(Heading("Public networks", "Each is downloaded once, checked against its counts, and kept."))
reading.show_catalogue()
