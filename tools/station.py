"""Draws the station example's floor plan and simulates its tracks: ``python -m tools.station``."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from scipy.interpolate import make_splprep

import irl_engine as irl
from irl_engine.formats.tables import format_rows

RESOURCES = Path(__file__).parents[1] / "resources"
WIDTH, HEIGHT, PIXELS_PER_METRE = 18, 12, 40
WEST, EAST, NORTH, SOUTH = (0.2, 6), (17.8, 6), (13, 11.8), (5, 0.2)
# Nobody walks through the middle of the hall, where the plan shows nothing.
ROUTES = [
    [WEST, (3, 6.6), (8.5, 8.6), (14, 7), EAST],
    [WEST, (3, 5.4), (8.5, 3.6), (14, 5), EAST],
    [WEST, (3, 6.8), (8, 8.8), (12, 9.8), NORTH],
    [SOUTH, (5.6, 2), (10, 3.4), (14.5, 5), EAST],
    [SOUTH, (5, 2.5), (5.6, 7.4), (11.8, 9.8), NORTH],
    [SOUTH, (4.8, 2), (4.2, 4), (2.4, 5.6), WEST],
    [EAST, (15.6, 6.6), (13.8, 8), (13.2, 10), NORTH],
]
NOTES = (
    "Simulated tracks, imported with a floor plan. People skirt something in the middle of the "
    "hall that the plan does not show, and the recovered costs reveal it. Press Ctrl+F and click "
    "a cell of the forecast."
)


def draw_plan(path):
    image = Image.new("L", (WIDTH * PIXELS_PER_METRE, HEIGHT * PIXELS_PER_METRE), 255)
    pen = ImageDraw.Draw(image)

    def box(left, bottom, right, top):
        return [each * PIXELS_PER_METRE for each in (left, HEIGHT - top, right, HEIGHT - bottom)]

    pen.rectangle(box(0.1, 0.1, WIDTH - 0.1, HEIGHT - 0.1), outline=0, width=3)
    for x, y in (WEST, EAST, NORTH, SOUTH):
        pen.rectangle(box(x - 1, y - 1, x + 1, y + 1), fill=255)
    pen.rectangle(box(0.1, 9.1, 4.2, HEIGHT - 0.1), outline=0, width=2)
    pen.rectangle(box(2.6, 9, 3.4, 9.3), fill=255)
    pen.rectangle(box(13.5, 1, 16.5, 2.5), fill=60)
    image.save(path, optimize=True)


def simulate(people, rng):
    yield "person", "time (s)", "x (m)", "y (m)"
    for person in range(1, people + 1):
        route = np.array(ROUTES[rng.integers(len(ROUTES))][:: rng.choice([1, -1])])
        route += rng.normal(0, 0.3, route.shape)
        curve, _ = make_splprep(route.T, s=0)
        length = np.linalg.norm(np.diff(route, axis=0), axis=1).sum()
        count = int(length / (0.4 * rng.uniform(1, 1.6)))
        points = curve(np.linspace(0, 1, count)).T + rng.normal(0, 0.04, (count, 2))
        for tick, (x, y) in enumerate(points.clip(0.02, (WIDTH - 0.02, HEIGHT - 0.02))):
            yield person, round(3 * person + 0.4 * tick, 1), round(x, 2), round(y, 2)


def main():
    plan, table = (RESOURCES / "samples" / f"station.{kind}" for kind in ("png", "csv"))
    plan.parent.mkdir(exist_ok=True)
    draw_plan(plan)
    table.write_text(format_rows(simulate(120, np.random.default_rng(0))))
    world = replace(irl.load_floor_plan(plan, x_max=WIDTH, cell=0.5), name="Station", notes=NOTES)
    experiment = irl.with_tracks(irl.Experiment(world), irl.load_tracks(table, world))
    irl.save_experiment(experiment, RESOURCES / "examples" / "15-station.json")


if __name__ == "__main__":
    main()
