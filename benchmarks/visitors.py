"""A visitor without a browser: it speaks Streamlit's own protocol to a server on loopback."""

import asyncio
import math
import re
import time
import uuid
from dataclasses import dataclass
from pathlib import Path

import psutil
import requests
import streamlit
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from urllib3 import encode_multipart_formdata
from websockets.asyncio.client import connect

_STATIC = Path(streamlit.__file__).with_name("static")
_PATIENCE = 90
_DECLINED = re.compile("[^<>]{0,100}he server ha[sd] no room")
_ALERT = re.compile(r'<\w[^<>{}]* role="alert"')


@dataclass
class Run:
    """One run of the script. `first_chart` is the seconds until that, or until its end if it has none."""

    start: float
    first_chart: float = math.inf
    is_declined: bool = False

    @property
    def wait(self):
        """For ever if any of the run's work was declined, even after a first chart."""
        return math.inf if self.is_declined else self.first_chart


class Client:
    """Keeps the state of its widgets, as a browser does, and times each run."""

    def __init__(self, url, headers=None, patience=_PATIENCE):
        self.url, self.errors, self.widgets, self.states = url, [], {}, {}
        self.headers, self.patience, self.progress = headers or {}, patience, set()
        self.query = self.page = self.text = ""
        self.http = requests.Session()
        self.http.trust_env = False
        self.http.headers.update(self.headers)
        self._started, self.declines = False, []
        self._chart, self._finished, self._urls = asyncio.Event(), asyncio.Event(), asyncio.Queue()

    async def arrive(self, page="", query="", scripts=True):
        """Fetch the page's scripts, connect and ask for a page. Returns that `Run`, timed from the start."""
        start = time.perf_counter()
        await asyncio.to_thread(self._fetch_scripts if scripts else self._fetch_cookie)
        self.socket = await connect(
            f"{self.url.replace('http', 'ws')}/_stcore/stream",
            subprotocols=["streamlit"],
            additional_headers=self.headers,
            max_size=None,
            proxy=None,
            open_timeout=_PATIENCE,
            ping_interval=None,
        )
        self._listening = asyncio.create_task(self._listen())
        self.query = query
        return await self.run(page, start)

    async def leave(self):
        await self.socket.close()
        await self._listening

    async def run(self, page=None, start=None):
        """Run the script again, until its first chart. Returns the `Run`."""
        message = BackMsg()
        self.page = self.page if page is None else page
        message.rerun_script.query_string, message.rerun_script.page_name = self.query, self.page
        live = {widget.id for _, widget in self.widgets.values()}
        message.rerun_script.widget_states.widgets.extend(state for key, state in self.states.items() if key in live)
        self._started, self._run = False, Run(start or time.perf_counter())
        self._chart.clear()
        self._finished.clear()
        await self.socket.send(message.SerializeToString())
        await self._until(self._chart.wait())
        self._run.first_chart = time.perf_counter() - self._run.start
        return self._run

    async def finished(self):
        await self._until(self._finished.wait())

    async def _until(self, answer):
        """Wait for the server's answer, but not once the connection has ended."""
        waiting = asyncio.ensure_future(answer)
        await asyncio.wait([waiting, self._listening], timeout=self.patience, return_when=asyncio.FIRST_COMPLETED)
        if waiting.cancel():
            raise (ConnectionError if self._listening.done() else TimeoutError)(f"No answer on page '{self.page}'.")
        return waiting.result()

    async def change(self, label, random):
        """Give the control with this label or key another value, at random."""
        kind, widget = self.widgets[label]
        state = self.states[widget.id] = WidgetState(id=widget.id)
        if kind == "slider" and widget.options:
            state.string_array_value.data.append(random.choice(widget.options))
        elif kind == "slider":
            steps = round((widget.max - widget.min) / widget.step)
            state.double_array_value.data.append(round(widget.min + widget.step * random.randint(0, steps), 9))
        else:
            return await self.pick(label, random.randrange(len(widget.options)))
        return await self.run()

    async def pick(self, label, place):
        """Choose one of a row of buttons."""
        widget = self.widgets[label][1]
        self.states[widget.id] = WidgetState(id=widget.id)
        self.states[widget.id].string_array_value.data.append(widget.options[place].content)
        return await self.run()

    async def upload(self, label, name, content, sending=None):
        """Give a file to an uploader. `sending` makes the request's body of the form's bytes."""
        request = BackMsg()
        request.file_urls_request.request_id, request.file_urls_request.session_id = uuid.uuid4().hex, self.session
        request.file_urls_request.file_names.append(name)
        await self.socket.send(request.SerializeToString())
        urls = await self._until(self._urls.get())
        form, media_type = encode_multipart_formdata({"file": (name, content)})
        headers = {"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"], "Content-Type": media_type}
        body = sending(form) if sending else form
        sent = await asyncio.to_thread(
            self.http.put, self.url + urls.upload_url, body, headers=headers, timeout=self.patience
        )
        sent.raise_for_status()
        state = self.states[self.widgets[label][1].id] = WidgetState(id=self.widgets[label][1].id)
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(content), file_id=urls.file_id, file_urls=urls
        )
        return await self.run()

    def _fetch_cookie(self):
        self.http.get(f"{self.url}/_stcore/health", timeout=_PATIENCE).raise_for_status()

    def _fetch_scripts(self):
        """What the first page names, and Plotly, which is the largest of what it loads later."""
        index = self.http.get(self.url, timeout=_PATIENCE).text
        plotly = max((_STATIC / "static/js").glob("*lotly*.js"), key=lambda path: path.stat().st_size)
        for name in [
            *re.findall(r'"\./(static/[^"]+\.(?:js|css))"', index),
            f"static/js/{plotly.name}",
            "_stcore/health",
        ]:
            self.http.get(f"{self.url}/{name}", timeout=_PATIENCE).raise_for_status()

    async def _listen(self):
        async for data in self.socket:
            message = ForwardMsg.FromString(data)
            kind = message.WhichOneof("type")
            if kind == "new_session":
                self.session = message.new_session.initialize.session_id
                self._started, self.text = True, ""
            elif kind == "page_info_changed":
                self.query = message.page_info_changed.query_string
            elif kind == "file_urls_response":
                self._urls.put_nowait(message.file_urls_response.file_urls[0])
            elif kind == "delta" and message.delta.HasField("new_element") and self._started:
                self._see(message.delta.new_element)
            elif (
                kind == "script_finished"
                and self._started
                and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
            ):
                self._chart.set()
                self._finished.set()

    def _see(self, element):
        kind = element.WhichOneof("type")
        content, declined = getattr(element, kind), None
        if kind in ("html", "alert") and (declined := _DECLINED.search(content.body)):
            self.declines.append(declined[0])
            self._run.is_declined = True
        # The component `behaviour` is on every page, and draws nothing.
        if kind in ("plotly_chart", "iframe") or (kind == "bidi_component" and content.component_name != "behaviour"):
            self._chart.set()
        elif kind in ("html", "markdown"):
            self.text += content.body
        elif kind == "progress":
            self.progress.add(content.text)
        if not declined and (kind in ("exception", "alert") or (kind == "html" and _ALERT.search(content.body))):
            self.errors.append(str(content)[:300])
        if getattr(content, "id", "") and hasattr(content, "label"):
            self.widgets[content.label] = self.widgets[content.id.split("-")[2]] = (kind, content)


async def watch_memory(server, samples, cap=None):
    """Append the server's resident memory, in MB. Past `cap` MB the server is killed, as a container would be.

    The cap is held against the peak that Linux records, so one between two samples counts too.
    """
    process = psutil.Process(server.process.pid)
    while server.process.poll() is None:
        samples.append(process.memory_info().rss / 2**20)
        if cap is not None and peak_megabytes(server) > cap:
            server.process.kill()
            server.process.wait()
        await asyncio.sleep(0.1)


def peak_megabytes(server):
    """The most memory that a live server has had."""
    return int(Path(f"/proc/{server.process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
