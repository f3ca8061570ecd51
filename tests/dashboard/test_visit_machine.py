"""Any sequence of events keeps the visit's four promises."""

import io
import json
import zipfile
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

import pa_engine as pa
from pa_engine.analysis.configuration import DEFAULTS
from pa_engine.analysis.results import Results
from pa_engine.dashboard.events import Choose, Discard, Dismiss, Hide, LoadSettings, Open, ReadAgain, Remove
from pa_engine.dashboard.share import settings_file
from pa_engine.dashboard.visit import Upload
from pa_engine.outline.reproduce import recipe
from tests.dashboard.visits import PICTURE, arrive, bring, drawn, everything_on, send, settled
from tests.networks import TEXTBOOK

SECRET = "zq"
"""Every name in the files has this in it: their nodes', columns', members' and their own."""


def rows(seed, **changes):
    frame = pa.simulate(TEXTBOOK, 400, seed=seed).to_frame()
    names = {"source": "zq" + frame["source"].astype(str), "target": "zq" + frame["target"].astype(str)}
    return pd.DataFrame(names | {"time": frame["step"]} | changes).to_csv(index=False).encode()


def archive():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as zipped:
        for seed in (3, 4):
            zipped.writestr(f"zq-member{seed}.csv", rows(seed))
    return content.getvalue()


FILES = [
    Upload("zq-a.csv", rows(1)),
    Upload("zq-b.csv", rows(2, zq_note="zq")),
    Upload("zq-headless.csv", rows(5).partition(b"\n")[2]),
    Upload("zq.zip", archive()),
    Upload("zq-dates.csv", rows(6, time="zq soon")),
    replace(PICTURE, name="zq.png"),
]
READINGS = [
    *({"source": 2, "target": 1}, {"source": 1, "target": 1}, {"source": None, "target": None}, {"source": 9}),
    *({"header": True}, {"header": False}, {"order": "file"}, {"time": "none"}, {"member": "2"}, {"encoding": "no"}),
]
CHOICES = [
    *({"threshold": 3}, {"threshold": 10**6}, {"window": 50}, {"window": None}, {"story": 2}, {"network": "full"}),
    *({"drop": ["zq0"]}, {"keep": ["zq0"]}, {"drop": ["node-2"]}, {"keep": ["zq-nobody"]}, {"drop": []}),
    *({"since": "100"}, {"until": "5"}, {"until": "never"}, {"no_loops": True}, {"seed": 7}),
]
SETTINGS = [
    DEFAULTS.to_json(),
    DEFAULTS.changed(drop=["zq1"], window=20, since="10", source="target", target="source").to_json(),
    DEFAULTS.changed(keep=["node-1"], hide_names=True, threshold=4).to_json(),
    DEFAULTS.changed(drop=["zq-nobody"], source="zq-column").to_json(),
    json.dumps({"format": "pa-engine settings", "version": 1, "settings": {"keep": ["zq1"], "drop": ["zq1"]}}),
    "zq",
]
LESSONS = ["lesson:grow:1:1", "lesson:grow:0:2", "lesson:find:250:1"]
FIRST = {"data": [LESSONS[0]], "runs": ["0"]}


class Visitor(RuleBasedStateMachine):
    local = False

    def __init__(self):
        super().__init__()
        self.session, self.links, self.drawn = arrive(FIRST), [], set()

    def step(self, act, *, shows=lambda before, after: before.shown, changes=None, unhides=False):
        """Act, and check that only the network that it `shows` comes on show, and only the one it `changes` changes."""
        before = self.session.visit
        self.links.append(self.session.link())
        act()
        after = settled(self.session).visit
        assert after.request is None
        assert after.hidden or not before.hidden or unhides
        if after.unread not in (None, before.unread):
            assert (after.shelf, after.shown) == (before.shelf, before.shown)
        else:
            assert after.shown == shows(before, after)
        for opened in after.shelf:
            if (earlier := before.find(opened.key)) is not None and opened.key != changes:
                assert (opened.dataset, opened.files, opened.choices) == (
                    earlier.dataset,
                    earlier.files,
                    earlier.choices,
                )
        return before, after

    @rule(file=st.sampled_from(FILES))
    def upload(self, file):
        before, after = self.step(lambda: bring(self.session, file), shows=lambda _, after: after.shelf[-1].key)
        if after.unread is not None:
            assert replace(after, unread=None) == replace(before, unread=None, messages=())
        else:
            assert after.opened.files.edges is file
            # It has no choice but those of a settings file, or of a link, that was waiting for it.
            assert (
                after.opened.choices.differences().keys() <= before.start.changed(**before.waiting).differences().keys()
            )
            assert after.waiting == {}

    @precondition(lambda self: self.session.visit.unread or (self.session.visit.opened or self).__dict__.get("files"))
    @rule(options=st.sampled_from(READINGS))
    def read_again(self, options):
        visit = self.session.visit
        key = visit.unread.request.key if visit.unread else visit.shown
        self.step(lambda: send(self.session, ReadAgain(key, options)), shows=lambda *_: key, changes=key)

    @precondition(lambda self: self.session.visit.shelf)
    @rule(values=st.sampled_from(CHOICES), data=st.data())
    def choose(self, values, data):
        """A late callback may be for a network that is no longer on show."""
        key = data.draw(st.sampled_from([self.session.visit.shown] * 3 + [self.session.visit.shelf[0].key]))
        before, after = self.step(lambda: send(self.session, Choose(key, values)), changes=key)
        if after.messages:
            assert replace(after, messages=()) == replace(before, messages=())
            assert [message.control for message in after.messages] == list(values)

    @rule(content=st.sampled_from(SETTINGS))
    def load_settings(self, content):
        visit, event = self.session.visit, LoadSettings(Upload("zq.json", content.encode()))
        if content in SETTINGS[-2:]:
            assert replace(send(self.session, event), messages=()) == replace(visit, messages=())
            return
        key = visit.unread.request.key if visit.unread and visit.unread.has_rows else visit.shown
        self.step(lambda: send(self.session, event), shows=lambda *_: key, changes=key)

    @rule(hidden=st.sampled_from([True, True, False]))
    def hide(self, hidden):
        assert self.step(lambda: send(self.session, Hide(hidden)), unhides=True)[1].hidden == hidden

    @rule(data=st.data())
    def open(self, data):
        key = data.draw(st.sampled_from([*LESSONS, *(opened.key for opened in self.session.visit.shelf)]))
        before, after = self.step(lambda: send(self.session, Open(key)), shows=lambda *_: key)
        assert before.find(key) or after.opened.choices == before.start

    @precondition(lambda self: len(self.session.visit.shelf) > 1)
    @rule(data=st.data())
    def remove(self, data):
        key = data.draw(st.sampled_from([opened.key for opened in self.session.visit.shelf]))
        self.step(
            lambda: send(self.session, Remove(key)),
            shows=lambda before, after: (
                before.shown if after.find(before.shown) or key != before.shown else after.shelf[-1].key
            ),
        )

    @precondition(lambda self: self.session.visit.unread)
    @rule()
    def discard(self):
        _, after = self.step(lambda: send(self.session, Discard()))
        assert after.unread is None

    @rule()
    def dismiss(self):
        assert self.step(lambda: send(self.session, Dismiss()))[1].messages == ()

    @precondition(lambda self: self.links)
    @rule()
    def go_back(self):
        link, key = self.links[-1], self.links[-1]["data"][0]
        self.step(lambda: self.session.follow(link), shows=lambda *_: key, changes=key)
        del self.links[-2:]

    @rule()
    def lose_the_connection(self):
        before = self.session.visit
        self.session = arrive(self.session.link())
        after = self.session.visit
        assert (after.shown, after.hidden) == (before.shown, before.hidden)
        if before.opened is None or (before.opened.files is not None and not self.local):
            assert after.opened is None
        else:
            assert after.opened.choices == before.opened.choices
            assert after.opened.dataset.network.sha256 == before.opened.dataset.network.sha256

    @invariant()
    def no_hidden_name_is_in_any_output(self):
        visit, opened = self.session.visit, self.session.visit.opened
        if not visit.hidden or (seen := (opened, visit.unread and id(visit.unread), visit.messages)) in self.drawn:
            return
        self.drawn.add(seen)
        outputs = [str({name: texts for name, texts in self.session.link().items() if name != "visit"})]
        outputs.append(everything_on(drawn(self.session, "data")))
        if opened is not None:
            dataset, choices = visit.dataset_of(opened), visit.choices_of(opened)
            results = Results.of(opened.analysis(choices), (), choices.view, dataset)
            outputs += [str(recipe(results)), settings_file(choices, dataset).decode()]
        assert [output for output in outputs if SECRET in output] == []


@pytest.mark.parametrize("local", [False, True], ids=["hosted", "local"])
def test_any_events_keep_the_promises(serving, local):
    serving(local=local, choices=DEFAULTS.changed(runs=0))
    machine = type("Visitor", (Visitor,), {"local": local})
    limits = settings(
        max_examples=15, stateful_step_count=30, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
    )
    run_state_machine_as_test(machine, settings=limits)
