"""Read back what a figure draws."""

import numpy as np

X = np.arange(1.0, 9.0)
Y = np.array([2.5, 3.1, 4.5, 4.9, 6.2, 6.8, 8.1, 8.5])
B0, B1, SSE = 433 / 280, 94 / 105, 1487 / 4200  # worked out in exact fractions


def drawn(ax, gid):
    return [artist for artist in ax.get_children() if artist.get_gid() == gid]


def one(ax, gid):
    (artist,) = drawn(ax, gid)
    return artist


def points(ax):
    return np.vstack([np.asarray(dots.get_offsets()) for dots in drawn(ax, "points")]).T


def curve(ax, gid):
    return one(ax, gid).get_xydata().T


def sticks(ax, gid="sticks"):
    """Return the x, start and end of each vertical segment."""
    ends = np.array(one(ax, gid).get_segments())
    assert (ends[:, 0, 0] == ends[:, 1, 0]).all()
    return ends[:, 0, 0], ends[:, 0, 1], ends[:, 1, 1]
