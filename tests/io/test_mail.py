import mailbox
from datetime import datetime

import pytest

from pa_engine.io.files import read
from pa_engine.io.mail import addresses
from tests.io.samples import choice, pairs, parse

ANN, BOB, CY, DEE = (f"{name}@x.org" for name in ("ann", "bob", "cy", "dee"))


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Ann <Ann@X.org>", [ANN]),
        ('"Lee, Ann" <ann@x.org>, bob@x.org', [ANN, BOB]),
        ("Lee, Ann <ann@x.org>; Ray, Bob <bob@x.org>;", [ANN, BOB]),
        ('"old@y.org" <ann@x.org>, old@y.org <bob@x.org>', [ANN, BOB]),
        ("'old@y.org' <ann@x.org>", [ANN]),
        ("ann@x.org (was old@y.org), bob@x.org", [ANN, BOB]),
        ("ann@x.org bob@x.org", [ANN, BOB]),
        ("['ann@x.org', 'bob@x.org']", [ANN, BOB]),
        ("frozenset({'ann@x.org', 'bob@x.org'})", [ANN, BOB]),
        ("Team: ann@x.org, bob@x.org;", [ANN, BOB]),
        ("Ann [mailto:ann@x.org]", [ANN]),
        ("Pat <o'neil@x.org>", ["o'neil@x.org"]),
        ("Lee, Ann; bob@x.org", ["Lee, Ann", BOB]),
        ("undisclosed-recipients:;", []),
        ("NA", []),
        ("Undisclosed Recipients <ann@x.org>, bob@x.org", [ANN, BOB]),
        ("", []),
    ],
)
def test_a_cell_lists_its_people(cell, expected):
    assert addresses(cell) == expected


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_mailbox_gives_an_edge_for_each_recipient(tmp_path, line_end):
    second = (
        "From: Ann <Ann@x.org>\nTo: =?utf-8?q?B=C3=B6b?= <bob@x.org>,\n\tcy@x.org\nCC: Bob@x.org\nBcc: dee@x.org\n"
        "Reply-To: no@x.org\nDate: Wed, 1 Jan 2020 09:00:00 -0800\nMessage-ID: <2@x>\n\n"
        "From here on\nTo: no@x.org\n"
    )
    box = mailbox.mbox(tmp_path / "mail")
    box.add(second)
    box.add("From: bob@x.org\nTo: ann@x.org\nDate: Wed, 1 Jan 2020 12:00:00 +0100\n\nHello\n")
    box.add("From: ann@x.org\nDate: Wed, 1 Jan 2020 13:00:00 +0000\nSubject: A draft\n\n")
    box.add(second)
    box.add("From cy@x.org Thu Jan  2 08:00:00 2020\nFrom: cy@x.org\nTo: ann@x.org\n\nNo date\n")
    box.close()
    (tmp_path / "mail").write_bytes((tmp_path / "mail").read_bytes().replace(b"\n", line_end))
    network = read(tmp_path / "mail")
    assert pairs(network) == [(BOB, ANN), (ANN, BOB), (ANN, CY), (ANN, DEE), (CY, ANN)]
    assert network.times[[0, 1, 4]].tolist() == [datetime(2020, 1, *at) for at in ((1, 11), (1, 17), (2, 8))]
    assert network.reading.skipped_rows == 1
    assert "1 message with no recipient (message 3)" in choice(network, "Rows skipped")


def test_cells_can_list_several_addresses():
    network = parse(
        "Date,From,To,Cc\n"
        '2020-01-02,Ann <Ann@x.org>,"bob@x.org, Cy <cy@x.org>",dee@x.org\n'
        "2020-01-01,bob@x.org,,ANN@x.org\n"
        ",bob@x.org,,\n"
    )
    assert pairs(network) == [(BOB, ANN), (ANN, BOB), (ANN, CY), (ANN, DEE)]
    assert network.reading.skipped_rows == 1


def test_a_row_for_each_recipient_is_not_a_repeat_of_the_message():
    rows = "1,ann@x.org,bob@x.org\n1,ann@x.org,cy@x.org\n1,ann@x.org,bob@x.org\n2,ann@x.org,bob@x.org\n"
    assert pairs(parse("message_id,from,to\n" + rows)) == [(ANN, BOB), (ANN, CY), (ANN, BOB)]


def test_recipients_can_be_names():
    network = parse('From,To\n"Lee, Ann","Ray, Bob; Cy"\nCy,"Lee, Ann"\n')
    assert pairs(network) == [("Lee, Ann", "Ray, Bob"), ("Lee, Ann", "Cy"), ("Cy", "Lee, Ann")]


def test_one_persons_mailbox_is_read():
    assert parse("from,to\n" + "".join(f"{ANN},p{n}@x.org\n" for n in range(50))).degrees("out")[0] == 50
