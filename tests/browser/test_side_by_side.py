from playwright.sync_api import expect

from tests.browser.samples import log


def test_two_periods_and_then_two_networks_are_set_side_by_side(visit, local):
    visitor = visit(local).open("?data=example:changing&runs=0").go("Side by side")
    verdict = visitor.page.locator(".pa-verdict")
    expect(verdict).to_contain_text("“First half” and “Second half” differ")
    assert "The split must be a number" in visitor.type("Split this network at", "soon").text
    visitor.type("Split this network at", "5000")
    assert visitor.query["split"] == ["5000"]
    expect(verdict).to_contain_text("Before 5000")
    visitor.upload("talk.csv", log(1))
    table = visitor.download(visitor.page.get_by_role("button", name="LaTeX table")).decode()
    assert "talk.csv" in table
    assert "talk.csv" in visitor.charts[-1][0]["name"]
    assert len(visitor.charts[-1]) == 2
