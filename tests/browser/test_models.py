import io

import pa_engine as pa

TINY = b"source,target,time\nann,bo,1\nbo,cy,2\nann,cy,3\ncy,ann,4\ndi,ann,5\n"


def test_the_example_prefers_the_papers_model_and_any_rung_can_be_seen_and_saved(visit, local):
    visitor = visit(local).open("models")
    assert "Use the linear model" in visitor.text
    before = visitor.charts
    assert len(before) == 7
    with visitor.rerunning() as page:
        page.get_by_role("radiogroup", name="Model", exact=True).get_by_text("lifecycle").click()
    after = visitor.charts
    assert [a != b for a, b in zip(before, after, strict=True)] == [False] * 5 + [True] * 2
    assert visitor.click("Tail").charts[5] != after[5]
    saved = pa.read(io.BytesIO(visitor.download("Synthetic network, CSV")))
    assert (saved.edges, saved.nodes) == (60_000, pa.remove_broadcasters(pa.example("talk")).nodes)


def test_the_curves_come_first_and_the_verdict_follows_with_progress(visit, local, real_data):
    visitor = visit(local).open("models")
    with visitor.rerunning() as page:
        page.locator(".st-key-upload input[type=file]").set_input_files(
            real_data / "temporal/email-Eu-core-temporal.txt.gz"
        )
        page.get_by_text("Simulating the models").wait_for()
        page.locator(".js-plotly-plot").first.wait_for()
        assert "Uneven arrivals explain" not in visitor.text
    assert "Uneven arrivals explain 9" in visitor.text


def test_too_little_data_gets_a_reason(visit, local):
    visitor = visit(local).open("models")
    rows = pa.example("textbook").to_frame()[["source", "target"]].head(3000).to_csv(index=False).encode()
    for content, reason in ((TINY, "at least 200"), (rows, "only on a history")):
        assert reason in visitor.upload("edges.csv", content).text
        assert visitor.settle().charts == []
    assert "Use the linear model" in visitor.click("The rows are in time order").text


def test_a_phone_needs_no_sideways_scrolling(visit, local):
    visitor = visit(local, width=390, height=800, color_scheme="dark").open("models?since=2022&runs=0")
    assert "takes at least 10 runs" in visitor.text
    assert "are scored" in visitor.text
    assert visitor.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth - main.clientWidth") == 0
