"""What was read from the file, and is that right?"""

import streamlit as st

from pa_engine.dashboard import reading
from pa_engine.dashboard.downloads import ICON, network_downloads
from pa_engine.dashboard.elements import show
from pa_engine.dashboard.rerun import current
from pa_engine.outline.blocks import Heading, Table, Title
from pa_engine.outline.findings import sizes
from pa_engine.outline.tables import first_edges
from pa_engine.runtime.resources import DATA_FOLDER

rerun = current()
source, analysis, visit = rerun.source, rerun.analysis, rerun.visit
show(Title("Data", [f"What was read, and is that right? Network: {source.title}."], source.simulated))

if visit.file is not None and (visit.problem is not None or source.kind == "file"):
    reading.show_file(rerun)
elif analysis.network.reading is not None:
    reading.show_record(analysis.network.reading)

show(Heading("The network that is analysed", f"{source.description} {sizes(rerun.results())}".strip()))
show(Table("First edges", first_edges(analysis.full.network), numeric=False))
for part in analysis.parts if analysis.removes_edges else [analysis.full]:
    network_downloads(part.network, f"{part.name}-network")

show(
    Heading(
        "Bring your own",
        "A row for each message, with its sender, its recipient and its time, in any order. CSV and other text, Excel, "
        "Parquet, GraphML, GEXF, GML, Pajek, Matrix Market and mbox are read, also when compressed.",
    )
)
st.download_button("A sample file", (DATA_FOLDER / "sample.csv").read_bytes, "sample.csv", on_click="ignore", icon=ICON)

show(Heading("Public networks", "Each is downloaded once, checked against its counts, and kept."))
reading.show_catalogue(visit)
