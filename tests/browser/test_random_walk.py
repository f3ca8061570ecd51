"""Whatever a visitor does, Share's command gives the numbers on the page."""

import random

import pytest

from tests.browser.samples import PICTURE, log, report_of_shares_command, squeezed, story

CHECKED_EVERY = 20
PAGES = ("Overview", "Broadcasts", "Over time", "Data")


class Walker:
    """Each of its actions says whether the page offered it."""

    def __init__(self, visitor, folder):
        self.visitor, self.page, self.folder, self.random = visitor, visitor.page, folder, random.Random(13)
        self.files = []

    def has(self, role, name):
        return self.page.get_by_role(role, name=name).first.is_visible()

    def upload(self):
        name, content = f"log{len(self.files)}.csv", log(len(self.files) % 3, 600)
        (self.folder / name).write_bytes(content)
        self.files.append(name)
        return self.visitor.upload(name, content).network == name

    def upload_a_picture(self):
        before = self.visitor.network
        assert self.visitor.upload("photo.png", PICTURE).network == before
        return True

    def dismiss(self):
        if not (cross := self.page.locator("[class*=st-key-dismiss-] button").first).is_visible():
            return False
        with self.visitor.rerunning():
            cross.click()
        return True

    def switch_network(self):
        others = [name for name in self.files[-3:] if name != self.visitor.network]
        return others and self.visitor.select("Network", name := self.random.choice(others)).network == name

    def change_page(self):
        here = self.page.locator("h1").inner_text()
        title = self.random.choice([title for title in PAGES if title != here and (here in PAGES or title != PAGES[0])])
        return title in self.visitor.pages and self.visitor.go(title)

    def slide(self):
        label, keys = self.random.choice(
            [("Broadcast threshold", ("PageDown", "PageUp")), ("Window size", ("Home", "End"))]
        )
        if not self.has("slider", label):
            return False
        slider = self.page.get_by_role("slider", name=label)
        movable = [
            key
            for key, end in zip(keys, ("min", "max"), strict=True)
            if slider.input_value() != slider.get_attribute(end)
        ]
        return self.visitor.slide(label, self.random.choice(movable))

    def pick_an_account(self):
        label, name = (
            self.random.choice(["Keep these", "Drop these"]),
            self.random.choice(["bot", "imp", "u1", "u2", "nobody"]),
        )
        is_new = name not in self.page.locator("[data-tag]").all_inner_texts()
        return self.has("combobox", label) and is_new and self.visitor.type(label, name)

    def pick_a_window(self):
        field, number = self.page.get_by_label("Window, of"), self.random.choice("12")
        return field.is_visible() and field.input_value() != number and self.visitor.type("Window, of", number)

    def swap_columns(self):
        box = self.page.get_by_role("combobox", name="Source column")
        if not box.is_visible() or not box.input_value().endswith(("sender", "recipient")):
            return False
        return self.visitor.select("Source column", "recipient" if box.input_value().endswith("sender") else "sender")

    def hide_and_show_names(self):
        return self.visitor.click("Hide names").click("Hide names")

    def reload(self):
        before = self.visitor.network
        assert self.visitor.reload().network == before
        return True

    def back(self):
        if not self.visitor.query.get("data", [""])[0].startswith("file:"):
            return False
        self.visitor.back()
        if "hide_names" in self.visitor.query:  # Back can hide them, and only the switch shows them
            self.visitor.click("Hide names")
        return True


WEIGHTS = {
    **{"upload": 0.5, "upload_a_picture": 0.5, "dismiss": 3, "switch_network": 2, "change_page": 4, "slide": 4},
    **{
        "pick_an_account": 8,
        "pick_a_window": 8,
        "swap_columns": 8,
        "hide_and_show_names": 0.5,
        "reload": 0.3,
        "back": 2,
    },
}


@pytest.mark.parametrize("actions", [CHECKED_EVERY, pytest.param(200, marks=pytest.mark.long)])
def test_shares_command_gives_the_pages_numbers_all_along_a_random_walk(visit, local, tmp_path, actions):
    visitor = visit(local).open("broadcasts?runs=0")
    walker, done = Walker(visitor, tmp_path), []
    walker.upload()
    while len(done) < actions:
        (action,) = walker.random.choices(list(WEIGHTS), list(WEIGHTS.values()))
        if not getattr(walker, action)():
            continue
        done.append(action)
        if len(done) % CHECKED_EVERY == 0:
            if visitor.network not in walker.files:
                walker.switch_network()
            report = report_of_shares_command(visitor, tmp_path)
            if walker.page.get_by_label("Window, of").is_visible() and "--story" in report:
                assert squeezed(story(visitor)) in report, done
            if walker.page.locator("h1").inner_text() in PAGES:
                visitor.go("Overview")
            estimates = walker.page.get_by_role("region", name="Estimates").text_content()
            assert squeezed(estimates) in report, done
    if actions > CHECKED_EVERY:
        assert set(done) == set(WEIGHTS)
