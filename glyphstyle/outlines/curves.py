"""Fits cubic curves to a smooth run of points about a pixel apart.

Points are complex numbers, which makes turning and projecting them plain arithmetic.
A direction of 0 leaves that end of a curve free, as at a corner.
"""

import numpy as np

from glyphstyle.imaging.compiled import compiled
from glyphstyle.outlines.outline import Points

Segment = tuple[complex, complex, complex, complex]
BULGE = 0.45  # pixels by which an extreme must stand out to get a point


@compiled()
def unit(vector: complex) -> complex:
    return vector / max(abs(vector), 1e-9)


@compiled()
def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@compiled()
def cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


@compiled()
def _inside(handle: complex, chord: complex) -> complex:
    """`handle`, kept in the box of `chord`, so that the curve has no extreme between its ends."""
    return complex(
        min(max(handle.real, min(chord.real, 0.0)), max(chord.real, 0.0)),
        min(max(handle.imag, min(chord.imag, 0.0)), max(chord.imag, 0.0)),
    )


@compiled()
def _along(direction: complex, length: float, chord: complex) -> complex:
    """A handle that keeps its `direction`, and so the smooth join, where the box shortens it."""
    handle = direction * max(length, 0.1 * abs(chord))
    cut = _inside(handle, chord)
    share = min(
        cut.real / handle.real if abs(cut.real) > 0.05 else 1.0,
        cut.imag / handle.imag if abs(cut.imag) > 0.05 else 1.0,
    )
    return _inside(handle * share, chord)


@compiled()
def _cubic(run: Points, leaving: complex, arriving: complex, tolerance: float) -> tuple[Segment, float, int]:
    """The nearest cubic with these end directions, its worst miss, and where that is."""
    start, end = run[0], run[-1]
    chord, times = end - start, np.zeros(len(run))
    for i in range(1, len(run)):
        times[i] = times[i - 1] + np.sqrt(dot(run[i] - run[i - 1], run[i] - run[i - 1]))
    times /= max(times[-1], 1e-9)
    out, back, worst, where = 0j, 0j, 0.0, len(run) // 2
    for attempt in range(8):
        aa, ab, bb, ar, br = 1e-3, 0.0, 1e-3, 1e-3 * chord / 3, -1e-3 * chord / 3
        for i in range(len(run)):
            t = times[i]
            a, b = 3 * t * (1 - t) * (1 - t), 3 * t * t * (1 - t)
            rest = run[i] - start - chord * (t * t * t + b)
            aa, ab, bb, ar, br = aa + a * a, ab + a * b, bb + b * b, ar + a * rest, br + b * rest
        if leaving != 0 and arriving != 0:
            ab, ra, rb = -ab * dot(leaving, arriving), dot(leaving, ar), -dot(arriving, br)
            out = _along(leaving, (ra * bb - rb * ab) / (aa * bb - ab * ab), chord)
            back = _along(-arriving, (rb - ab * abs(out)) / bb, -chord)
        elif leaving != 0:
            out = _along(leaving, dot(leaving, ar * bb - br * ab) / (aa * bb - ab * ab), chord)
            back = _inside((br - ab * out) / bb, -chord)
        else:
            back = (br * aa - ar * ab) / (aa * bb - ab * ab)
            back = _along(-arriving, -dot(arriving, back), -chord) if arriving != 0 else _inside(back, -chord)
            out = _inside((ar - ab * back) / aa, chord)
        first, second, worst = start + out, end + back, 0.0
        for i in range(1, len(run) - 1):
            t, s = times[i], 1 - times[i]
            miss = start * (s * s * s) + 3 * s * t * (first * s + second * t) + end * (t * t * t) - run[i]
            speed = 3 * (out * (s * s) + (second - first) * (2 * s * t) - back * (t * t))
            pace = max(dot(speed, speed), 1e-9)
            times[i] = min(max(t - dot(miss, speed) / pace, 0.0), 1.0)
            aside = cross(miss, speed) ** 2 / pace + 0.1 * dot(miss, miss)
            if aside > worst:
                worst, where = aside, i
        worst = np.sqrt(worst)
        if worst < tolerance / 3 or worst > tolerance * (9 - attempt):
            break
    return (start, start + out, end + back, end), worst, where


@compiled()
def _extreme(run: Points) -> tuple[int, complex]:
    """Where `run` turns back furthest along x or y, and its direction there; 0 where it does not."""
    most, where, direction = BULGE, 0, 0j
    for axis in (1 + 0j, -1 + 0j, 1j, -1j):
        low, peak, rise = dot(axis, run[0]), 0, 0.0
        for i in range(1, len(run)):
            height = dot(axis, run[i])
            if height - low > rise:
                peak, rise = i, height - low
            low = min(low, height) if not peak else low
            if peak and min(rise, dot(axis, run[peak]) - height) > most:
                most, where, direction = min(rise, dot(axis, run[peak]) - height), peak, axis * 1j
            if height < low:
                low, peak, rise = height, 0, 0.0
    if where and dot(direction, run[min(where + 2, len(run) - 1)] - run[max(where - 2, 0)]) < 0:
        direction = -direction
    return where, direction


@compiled()
def fit_run(
    run: Points, leaving: complex, arriving: complex, tolerance: float, segments: list[Segment]
) -> None:
    """Add to `segments` curves that stray at most `tolerance` from `run`, with points at its extremes."""
    pending = [(0, len(run) - 1, leaving, arriving)]
    while pending:
        low, high, leaving, arriving = pending.pop()
        part = run[low : high + 1]
        along, bulge = unit(part[-1] - part[0]), 0.0
        for point in part:
            bulge = max(bulge, abs(cross(along, point - part[0])))
        kink = max(abs(cross(along, leaving)), abs(cross(along, arriving)))
        if len(part) < 4 or (bulge < 0.7 * tolerance and kink < 0.04 and along != 0):
            segments.append((part[0], part[0], part[-1], part[-1]))
            continue
        cut, through = _extreme(part)
        if not cut:
            curve, worst, cut = _cubic(part, leaving, arriving, tolerance)
            if worst < tolerance or len(part) < 6:
                segments.append(curve)
                continue
            cut = min(max(cut, len(part) // 4, 2), len(part) - 1 - max(len(part) // 4, 2))
            arm = min(3, cut, len(part) - 1 - cut)
            through = unit(part[cut + arm] - part[cut - arm])
        pending.append((low + cut, high, through, arriving))
        pending.append((low, low + cut, leaving, through))
