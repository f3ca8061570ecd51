import math

import pa_engine as pa
from pa_engine.outline import numbers


def test_numbers_read_well():
    assert [numbers.number(v) for v in (0, 0.0000476, 0.9996, 1034.7, math.inf)] == [
        "0",
        "0.0000476",
        "1.00",
        "1,030",
        "∞",
    ]
    assert [numbers.percent(v) for v in (0, 0.0004, 0.004, 0.38, 0.999, 1)] == [
        "0%",
        "under 0.1%",
        "0.4%",
        "38%",
        "over 99%",
        "100%",
    ]
    assert [numbers.p_value(p, 199) for p in (0.005, 0.01, 0.585)] == ["p ≤ 0.005", "p = 0.010", "p = 0.58"]
    assert numbers.with_interval(pa.Estimate(0.12481, 0.0902, 0.1683)) == "0.125 (0.090 to 0.168)"
