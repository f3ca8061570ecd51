import io

import pandas as pd


def test_a_node_is_found_by_its_exact_name_and_stays_hidden(visit, local):
    visitor = visit(local).open("data").go("Nodes")
    assert "No account stands out among 10,985" in visitor.text
    assert (
        len(pd.read_csv(io.BytesIO(visitor.download(visitor.page.locator(".st-key-csv-fitness-of-all button").first))))
        == 10_985
    )
    assert not visitor.page.locator(".st-key-sortable-fitness-of-all").get_by_label("Download as CSV").is_visible()
    assert "Over the next 2 months" in visitor.type("Horizon", "2 months").text
    assert "has no “user56x”" in visitor.type("Name of an account", "user56x").text
    assert "“user565” ends inside the band" in visitor.type("Name of an account", "user565").text
    assert visitor.charts[-1][-1]["name"] == "This account"
    visitor.click("Hide names")
    assert visitor.query["node"][0].startswith("node-")
    command = visitor.share().locator("code").first.inner_text()
    assert "pa-engine nodes" in command
    assert "--horizon '2 months'" in command
    assert "user565" not in visitor.page.content() + visitor.page.url
