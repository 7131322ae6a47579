"""Fits lines and cubic curves to a closed run of points about a pixel apart.

Points are complex numbers, which makes turning and projecting them plain arithmetic.
"""

from __future__ import annotations

import numpy as np
from numba import njit
from numpy.typing import NDArray

Points = NDArray[np.complex128]

TOLERANCE = 0.35  # pixels that a curve may stray
CORNER = 0.85  # radians of turn, within ARM points either side, that make a corner
ARM = 3
SHARPENING = 1.6  # pixels that a corner may move to where its two sides meet


@njit(cache=True)
def _unit(vector: complex) -> complex:
    return vector / max(abs(vector), 1e-9)


@njit(cache=True)
def _dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@njit(cache=True)
def _cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


@njit(cache=True)
def _corners(ring: Points) -> list[int]:
    count = len(ring)
    turns = np.empty(count)
    for i in range(count):
        before, after = ring[i] - ring[(i - ARM) % count], ring[(i + ARM) % count] - ring[i]
        turns[i] = abs(np.arctan2(_cross(before, after), _dot(before, after)))
    found = []
    for i in range(count):
        peak = turns[i] > CORNER
        for k in range(1, ARM):
            peak = peak and turns[i] > turns[(i - k) % count] and turns[i] >= turns[(i + k) % count]
        if peak:
            found.append(i)
    return found


@njit(cache=True)
def _apex(ring: Points, i: int) -> complex:
    """Where the sides of corner `i` meet. Pixels round a corner off, so that is a little outside the ring."""
    count = len(ring)
    a, b = ring[(i - 2) % count], ring[(i + 2) % count]
    into, out = _unit(a - ring[(i - 5) % count]), _unit(ring[(i + 5) % count] - b)
    if abs(_cross(into, out)) < 0.3:
        return ring[i]
    apex = a + into * _cross(b - a, out) / _cross(into, out)
    return apex if abs(apex - ring[i]) < SHARPENING else ring[i]


@njit(cache=True)
def _cubic(run: Points, leaving: complex, arriving: complex) -> tuple[complex, complex, float, int]:
    """The handles of the nearest cubic with these end directions, its worst miss, and where that is."""
    start, end = run[0], run[-1]
    times = np.zeros(len(run))
    for i in range(1, len(run)):
        times[i] = times[i - 1] + abs(run[i] - run[i - 1])
    length = max(times[-1], 1e-9)
    times /= length
    first, second, worst, where = start, end, 0.0, len(run) // 2
    for _ in range(4):
        aa = ab = bb = ar = br = 0.0
        for i, t in enumerate(times):
            early, late = 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t)
            a, b = leaving * early, -arriving * late
            rest = run[i] - start * ((1 - t) ** 3 + early) - end * (t**3 + late)
            aa, ab, bb = aa + _dot(a, a), ab + _dot(a, b), bb + _dot(b, b)
            ar, br = ar + _dot(a, rest), br + _dot(b, rest)
        determinant = max(aa * bb - ab * ab, 1e-12)
        out, back = (ar * bb - br * ab) / determinant, (br * aa - ar * ab) / determinant
        if min(out, back) < 0.02 * length or max(out, back) > length:
            out = back = length / 3
        first, second, worst = start + leaving * out, end - arriving * back, 0.0
        for i in range(1, len(run) - 1):
            t, s = times[i], 1 - times[i]
            miss = start * s**3 + 3 * s * t * (first * s + second * t) + end * t**3 - run[i]
            speed = 3 * ((first - start) * s * s + 2 * (second - first) * s * t + (end - second) * t * t)
            times[i] = min(max(t - _dot(miss, speed) / max(_dot(speed, speed), 1e-9), 0.0), 1.0)
            if abs(miss) > worst:
                worst, where = abs(miss), i
        if worst < TOLERANCE / 2 or worst > 8 * TOLERANCE:
            break
    return first, second, worst, where


@njit(cache=True)
def _fit_run(
    run: Points, leaving: complex, arriving: complex, segments: list[tuple[complex, complex, complex]]
) -> None:
    pending = [(0, len(run) - 1, leaving, arriving)]
    while pending:
        low, high, leaving, arriving = pending.pop()
        part = run[low : high + 1]
        along, bulge = _unit(part[-1] - part[0]), 0.0
        for point in part:
            bulge = max(bulge, abs(_cross(along, point - part[0])))
        if len(part) == 2 or (bulge < TOLERANCE and along != 0):
            segments.append((part[0], part[-1], part[-1]))
            continue
        first, second, worst, where = _cubic(part, leaving, arriving)
        if worst < TOLERANCE:
            segments.append((first, second, part[-1]))
            continue
        cut = low + where
        through = _unit(run[min(cut + 2, len(run) - 1)] - run[max(cut - 2, 0)])
        pending.append((cut, high, through, arriving))
        pending.append((low, cut, leaving, through))


@njit(cache=True)
def fit_ring(ring: Points) -> list[tuple[complex, complex, complex]]:
    """A closed chain of segments (handle, handle, end). A line's second handle is its end."""
    count, corners = len(ring), _corners(ring)
    segments = [(0j, 0j, 0j) for _ in range(0)]
    twice = np.concatenate((ring, ring))
    if not corners:
        through = _unit(ring[2] - ring[-2])
        _fit_run(twice[: count + 1], through, through, segments)
    for number, low in enumerate(corners):
        high = corners[number + 1] if number + 1 < len(corners) else corners[0] + count
        run = twice[low + 1 : high].copy()  # less the points on the rounded corners, whose apexes stand in
        run[0], run[-1] = _apex(ring, low), _apex(ring, high % count)
        arm = min(3, len(run) - 1)
        _fit_run(run, _unit(run[arm] - run[0]), _unit(run[-1] - run[-1 - arm]), segments)
    return segments
