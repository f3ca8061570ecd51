"""The dashboard: navigation, and the sidebar that every page shares. Run it with `streamlit run app.py`."""

import streamlit as st

from pa_engine.dashboard import server
from pa_engine.runtime.resources import DATA_FOLDER

# A newcomer sees the answer, their data and the lessons. Each further question has a page in one menu.
MENUS = {
    "": {
        "overview": ("Overview", "dashboard"),
        "data": ("Data", "table"),
        "learn": ("Learn", "school"),
    },
    "Look closer": {
        "over_time": ("Over time", "timeline"),
        "nodes": ("Nodes", "person_search"),
        "broadcasts": ("Broadcasts", "campaign"),
        "models": ("Models", "stairs"),
        "snapshot": ("Snapshot", "photo_camera"),
        "side_by_side": ("Side by side", "compare_arrows"),
    },
}
PAGES = {name: page for pages in MENUS.values() for name, page in pages.items()}


@server.declining()
def main() -> None:
    st.set_page_config(page_icon=DATA_FOLDER / "icon.svg", layout="wide")
    server.wait_until_ready()
    # The server listens before the engine has loaded, so what needs the engine is imported only now.
    from pa_engine.dashboard.elements import STYLE
    from pa_engine.dashboard.frame import has_page, show_page
    from pa_engine.dashboard.rerun import begin_rerun

    st.logo(DATA_FOLDER / "logo.svg", icon_image=DATA_FOLDER / "icon.svg", size="large")
    st.html(STYLE)
    rerun = begin_rerun()
    pages = {
        name: st.Page(
            f"pages/{name}.py",
            title=title,
            icon=f":material/{icon}:",
            visibility="visible" if has_page(rerun, name) else "hidden",
        )
        for name, (title, icon) in PAGES.items()
    }
    page = st.navigation({menu: [pages[name] for name in names] for menu, names in MENUS.items()}, position="top")
    name = page.url_path or next(iter(PAGES))
    if not has_page(rerun, name):
        st.switch_page(next(iter(pages.values())))
    show_page(rerun, name, page.run)


# As a plain script, a link to a page of a server that has just started would run that page without this file.
app = st.App(main, lifespan=server.lifespan, middleware=server.MIDDLEWARE, on_script_error=server.apologise)
