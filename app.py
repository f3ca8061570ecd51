"""The dashboard: navigation, and the sidebar that every page shares. Run it with `streamlit run app.py`."""

import streamlit as st

from pa_engine.dashboard import server
from pa_engine.runtime.resources import DATA_FOLDER

PAGES = {
    "overview": ("Overview", "dashboard"),
    "broadcasts": ("Broadcasts", "campaign"),
    "over_time": ("Over time", "timeline"),
    "snapshot": ("Snapshot", "photo_camera"),
    "models": ("Models", "stairs"),
    "learn": ("Learn", "school"),
    "data": ("Data", "table"),
}


def main() -> None:
    st.set_page_config(page_icon=DATA_FOLDER / "icon.svg", layout="wide")
    server.wait_until_ready()
    # The server listens before the engine has loaded, so what needs the engine is imported only now.
    from pa_engine.dashboard import sidebar
    from pa_engine.dashboard.elements import STYLE, show_problems
    from pa_engine.dashboard.rerun import begin_rerun

    st.logo(DATA_FOLDER / "logo.svg", icon_image=DATA_FOLDER / "icon.svg", size="large")
    st.html(STYLE)
    pages = [
        st.Page(f"pages/{name}.py", title=title, icon=f":material/{icon}:") for name, (title, icon) in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    rerun = begin_rerun()
    with st.sidebar:
        sidebar.show(rerun)
    if rerun.visit.take_question() and page.title != "Data":
        st.switch_page("pages/data.py")
    show_problems(rerun.visit)
    page.run()
    rerun.finish()


# As a plain script, a link to a page of a server that has just started would run that page without this file.
app = st.App(main, lifespan=server.lifespan, on_script_error=server.apologise)
