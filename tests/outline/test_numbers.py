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


def test_extreme_numbers_stay_readable():
    assert numbers.with_interval(pa.Estimate(1.2, 1.8e-15, 100)) == "1.20 (0 to 100)"
    assert [numbers.number(v).replace("\xa0", " ") for v in (4.76e-7, 1.8e15)] == ["4.8 × 10⁻⁷", "1.8 × 10¹⁵"]
    assert numbers.with_interval(pa.Estimate(-0.001, -0.31, 0.29)) == "0.00 (−0.31 to 0.29)"
    assert numbers.percent(sum([0.1] * 10)) == "100%"
    assert numbers.share_with_interval(pa.Estimate(0.998, 0.996, 0.999)) == "over 99%"
    assert [numbers.duration(days, days=True, unit="") for days in (900, 100, 0.5)] == [
        "2.5 years",
        "3.3 months",
        "12 hours",
    ]
