"""`pa-engine app` keeps to this computer."""

from socket import create_connection

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser.driver import LOCAL, serve


def test_it_listens_on_loopback_and_answers_only_to_loopback_names():
    def knock(port, name):
        loopback = create_connection(("127.0.0.1", port))
        with connect(f"ws://{name}:{port}/_stcore/stream", sock=loopback, subprotocols=["streamlit"]):
            return True

    with serve(LOCAL) as running:
        sockets = psutil.Process(running.process.pid).net_connections()
        (listening,) = [socket.laddr for socket in sockets if socket.status == "LISTEN"]
        assert listening.ip == "127.0.0.1"
        assert knock(listening.port, "localhost")
        with pytest.raises(InvalidStatus):
            knock(listening.port, "other.test")
