"""Reads a closed run of points as a designer would draw it: corners, stems and bars, and curves between."""

import numpy as np

from glyphstyle.imaging.compiled import compiled
from glyphstyle.outlines.curves import Segment, cross, dot, fit_run, unit
from glyphstyle.outlines.outline import Points

CORNER = 0.5  # radians of turn, within two points either side, that make a corner
SUDDEN = 0.62  # share of the turn within four that must be there, or it is a tight curve
SHARPENING = 2.0  # pixels that a corner may move to where its two sides meet
SHORT_FLAT, LONG_FLAT = 9, 22  # points: of a flat between curves, and of one that may drift
ABRUPT = 1.4  # an arc stays 1.7 times as long within thrice the tolerance, and a line hardly longer


@compiled()
def _turn(ring: Points, i: int, arm: int) -> float:
    before, after = ring[i] - ring[i - arm], ring[(i + arm) % len(ring)] - ring[i]
    return float(abs(np.arctan2(cross(before, after), dot(before, after))))


@compiled()
def _corners(ring: Points) -> list[int]:
    count, turns = len(ring), np.zeros(len(ring))
    for i in range(count):
        if abs(cross(ring[i] - ring[i - 2], ring[(i + 2) % count] - ring[i])) > 0.01:
            turns[i] = _turn(ring, i, 2)
    return [
        i
        for i in range(count)
        if turns[i] > max(CORNER, turns[i - 1], turns[i - 2])
        and turns[i] >= max(turns[(i + 1) % count], turns[(i + 2) % count])
        and (turns[i] > 1.05 or turns[i] > SUDDEN * _turn(ring, i, 4))
    ]


@compiled()
def _within(run: Points, up: complex, level: float, middle: int, tolerance: float) -> tuple[int, int]:
    low = high = middle
    while low > 0 and abs(dot(up, run[low - 1]) - level) < tolerance:
        low -= 1
    while high < len(run) - 1 and abs(dot(up, run[high + 1]) - level) < tolerance:
        high += 1
    return low, high


@compiled()
def _flat(run: Points, start: int, up: complex, tolerance: float, shortest: int) -> tuple[int, int, float]:
    """The first and last point and the level of a flat from about `start`; else where to look next, and 0."""
    end, last, total = start, len(run) - 1, dot(up, run[start])
    least = most = total
    while end < last and most - 2 * tolerance < dot(up, run[end + 1]) < least + 2 * tolerance:
        end += 1
        height = dot(up, run[end])
        least, most, total = min(least, height), max(most, height), total + height
    if end - start < shortest:
        return start + 1, 0, 0.0
    middle, level = (start + end) // 2, 0.0
    low, high = _within(run, up, total / (end - start + 1), middle, tolerance)
    for i in range(low, high + 1):
        level += dot(up, run[i]) / (high - low + 1)
    wide = _within(run, up, level, middle, 3 * tolerance)
    # A curve leaves a line gradually, and takes its first part back.
    while 2 < low < high and abs(dot(up, run[low]) - level) > 0.4 * tolerance:
        low += 1
    while low < high < last - 2 and abs(dot(up, run[high]) - level) > 0.4 * tolerance:
        high -= 1
    low, high = (0 if low <= 2 else low), (last if high >= last - 2 else high)
    if high - low < shortest or wide[1] - wide[0] > ABRUPT * (high - low) + 2:
        return start + max(1, (end - start) // 6), 0, 0.0
    return low, high, level


@compiled()
def _flats(run: Points, tolerance: float, drift: float) -> list[tuple[int, int, complex]]:
    """The upright and level stretches of `run`, which is moved onto them: first, last and direction."""
    found, start, last = [(0, 0, 0j) for _ in range(0)], 0, len(run) - 1
    tolerance = min(tolerance, drift)
    while start < last:
        step = run[min(start + 3, last)] - run[start]
        up = 1j if abs(step.real) > abs(step.imag) else 1 + 0j
        low, high, level = _flat(run, start, up, drift, LONG_FLAT) if drift > tolerance else (0, 0, 0.0)
        if not high:
            low, high, level = _flat(run, start, up, tolerance, min(SHORT_FLAT, last))
        if not high:
            start = low
            continue
        low, start = max(low, found[-1][1] + 3) if found else low, max(high, start) + 3
        if low < high:
            for i in range(low, high + 1):
                run[i] = complex(run[i].real, level) if up == 1j else complex(level, run[i].imag)
            found.append((low, high, unit(run[high] - run[low])))
    return found


@compiled()
def _apex(corner: complex, a: complex, into: complex, b: complex, out: complex) -> complex:
    """Where the sides through `a` and `b` meet. Pixels round a corner off, so that is outside the ring."""
    apex = corner
    if abs(cross(into, out)) > 0.15:
        apex = a + into * cross(b - a, out) / cross(into, out)
    if abs(apex - corner) > SHARPENING:
        apex = corner + unit(apex - corner) * SHARPENING / 2 if dot(into, out) < 0 else corner
    for point, direction in (a, into), (b, out):
        if direction.real * direction.imag == 0 and abs(cross(direction, apex - point)) < 1:
            apex = complex(point.real, apex.imag) if direction.real == 0 else complex(apex.real, point.imag)
    return apex


@compiled()
def _fit_side(
    run: Points,
    flats: list[tuple[int, int, complex]],
    ends: complex,
    tolerance: float,
    segments: list[Segment],
) -> None:
    done, direction = 0, ends
    for low, high, along in flats:
        # It stops short of a corner that is off its line, as at the point of a bar.
        low += 2 * (cross(along, run[low + 1] - run[low]) != 0)
        high -= 2 * (cross(along, run[high] - run[high - 1]) != 0)
        if high <= low:
            continue
        if low > done:
            fit_run(run[done : low + 1], direction, along, tolerance, segments)
        segments.append((run[low], run[low], run[high], run[high]))
        done, direction = high, along
    if done < len(run) - 1:
        fit_run(run[done:], direction, ends, tolerance, segments)


@compiled()
def fit_ring(ring: Points, tolerance: float, drift: float) -> Points:
    """A closed chain of segments `[S, 4]` that strays about `tolerance` pixels; a long flat, `drift`."""
    count, corners, twice = len(ring), _corners(ring), np.concatenate((ring, ring))
    segments = [(0j, 0j, 0j, 0j) for _ in range(0)]
    if not corners:
        first = 0  # on a slope, where it cuts neither a flat nor an extreme
        for i in range(count):
            chord, best = ring[i] - ring[i - 4], ring[first] - ring[first - 4]
            first = i if abs(chord.real * chord.imag) > abs(best.real * best.imag) else first
        first = (first - 2) % count
        run = twice[first : first + count + 1].copy()
        inner = [(low + 1, high + 1, along) for low, high, along in _flats(run[1:-1], tolerance, drift)]
        _fit_side(run, inner, unit(run[2] - run[-3]), tolerance, segments)
        return np.array(segments)
    runs, flats = [ring for _ in range(0)], [_flats(ring[:0], 0.0, 0.0) for _ in range(0)]
    for number, low in enumerate(corners):
        run = twice[
            low : corners[number + 1] + 1 if number + 1 < len(corners) else corners[0] + count + 1
        ].copy()
        runs.append(run)
        flats.append(_flats(run[1:-1], tolerance, drift))
    apexes = ring[np.array(corners)]
    for number, after in enumerate(runs):
        before = runs[number - 1]
        near, far = _arm(len(before))
        a, into = before[-1 - near], unit(before[-1 - near] - before[-1 - far])
        near, far = _arm(len(after))
        apexes[number] = _apex(apexes[number], a, into, after[near], unit(after[far] - after[near]))
    for number, run in enumerate(runs):
        run[1], run[-2] = apexes[number], apexes[(number + 1) % len(runs)]
        _fit_side(run[1:-1], flats[number], 0j, tolerance, segments)
    return np.array(segments)


@compiled()
def _arm(points: int) -> tuple[int, int]:
    """The two points of a side, counted from its corner, that give its direction there."""
    return (2, min(5, points - 3)) if points > 6 else (1, points - 2)
