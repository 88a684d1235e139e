"""Time of `read_table`, beside `pandas.read_csv` told the file's format and left to find it."""

import io
from functools import partial

import numpy as np
import pandas as pd

import olslab
from tests.benchmarks.speed import best_times


def main():
    print("| Rows | File | read_table (ms) | read_csv, told the format | read_csv, sep=None |")
    print("|---:|---|---:|---:|---:|")
    for n in (100, 10_000, 200_000):
        rng = np.random.default_rng(n)
        days = pd.date_range("2000-01-13", periods=n, freq="h")
        table = pd.DataFrame({"day": days, "x": rng.normal(size=n).round(4), "site": "north"})
        for name, sep, decimal, dates in [
            ("commas, ISO dates", ",", ".", "%Y-%m-%d %H:%M"),
            ("semicolons, day first", ";", ",", "%d.%m.%Y %H:%M"),
        ]:
            raw = table.to_csv(index=False, sep=sep, decimal=decimal, date_format=dates).encode()
            peer = partial(pd.read_csv, decimal=decimal, parse_dates=["day"], date_format=dates)
            readers = [
                olslab.read_table,
                partial(peer, sep=sep),
                partial(peer, sep=None, engine="python"),
            ]
            times = best_times([lambda f=f, raw=raw: f(io.BytesIO(raw)) for f in readers])
            print(f"| {n:,} | {name} | " + " | ".join(f"{t * 1e3:,.1f}" for t in times) + " |")


if __name__ == "__main__":
    main()
