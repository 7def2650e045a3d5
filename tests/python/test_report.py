"""What the report draws, as Chromium lays it out."""

import csv
import json
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import accumulate, product
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import Browser, Locator, Page, sync_playwright

ROOT = Path(__file__).parents[2]
WAGERLAB = Path(os.environ.get("WAGERLAB", ROOT / "target/debug/wagerlab")).resolve()
LONG = "martingale:base=10,quit_down=500,quit_up="
HISTORY = "stock-history --set rules.market.file=crash.csv"
CROWD = " ".join(f"-s flat:stake={stake}" for stake in range(1, 14))

PAGES = {
    "roulette": "run roulette --runs 500",
    "stock": "run stock --runs 2000",
    "investment": "run investment-shocks --runs 50",
    "long-names": f"run risk --runs 200 -s {LONG}100 -s {LONG}200 -s '<b>a`b</b>=bold'",
    "crowd": f"run roulette --runs 200 --days 50 {CROWD} -s bold",
    "one-run": "run roulette --runs 1 --days 2500 -s flat:stake=2 -s flat:stake=1",
    "history": f"run {HISTORY} -s hold -s crossover",
    "analyze": "analyze one-run",
    "sweep": "sweep risk --runs 50 -s martingale --vary base=1..10:1 --vary quit_up=100..500:100",
    "large-sweep": "sweep risk --runs 1 -s flat --vary stake=1..60:1 --vary days=1..60:1",
    "words": "sweep coin-flip --runs 50 -s kelly --vary rules.cap=250,none",
    "tune": "tune risk --runs 200 -s fraction --vary days=20,30",
    "tune-history": f"tune {HISTORY} -s crossover --vary fast=2,5",
    "walk": f"tune {HISTORY} -s crossover --vary fast=2,5 --folds 3",
    "goal": "tune roulette -s flat --runs 500 --vary rules.start=10..900:10 --goal ruin_rate=20%",
    "saver": "run savings --runs 50",
    "retiree": "run retirement --runs 50 --set rules.flow=-1",
    "rolling": "run portfolio --data crash.csv -s hold -s cash --days 900 --set rules.flow=-10"
    " --set rules.data.order=rolling",
    "currency": "run portfolio --data euro.csv -s hold",
    "bets": "run bets",
    "craps": "run craps --runs 200",
    "policy": "solve gamblers-ruin --days 30",
    "plan": "solve scenarios/investment",
}

# The text that runs off the page, is cut by its box, or lies on other text.
MISPLACED = """() => {
  const boxes = [], faults = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode, range = document.createRange();
    if (!node.data.trim() || node.parentElement.matches(".buy, .sell")) continue;
    range.selectNode(node);
    for (const box of range.getClientRects()) {
      const window = node.parentElement.closest(".scroll.long")?.getBoundingClientRect();
      if (!box.width || box.bottom > window?.bottom) continue;
      const isOutside = box.left < 0 || box.right > innerWidth;
      if (isOutside && !node.parentElement.closest(".scroll")) faults.push(`clipped: ${node.data}`);
      boxes.push([box, node]);
    }
  }
  boxes.sort(([a], [b]) => a.top - b.top);
  boxes.forEach(([a, one], at) => {
    for (const [b, other] of boxes.slice(at + 1)) {
      if (b.top > a.bottom - 3) break;
      const shared = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      if (shared > 1 && one != other) faults.push(`overlap: ${one.data} | ${other.data}`);
    }
  });
  return document.documentElement.scrollWidth > innerWidth ? [...faults, "too wide"] : faults;
}"""

# A line's lowest and highest value, measured against the labels of its chart's y axis.
EXTREMES = """(path) => {
  const svg = path.closest("svg[role=img]");
  const ticks = [...svg.querySelectorAll("text[x='-6']")].map((tick) =>
    [parseFloat(tick.getAttribute("y")) / 100, +tick.textContent.replace(/[$,%]/g, "")]);
  const [[y0, low], [y1, high]] = [ticks[0], ticks.at(-1)], box = path.getBBox();
  return [box.y + box.height, box.y].map((y) => low + (y / 1000 - y0) / (y1 - y0) * (high - low));
}"""

Open = Callable[..., Page]


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The results of each of `PAGES`. The prices halve and recover between days 2,060 and 2,160."""
    folder = tmp_path_factory.mktemp("pages")
    rows = ["date,close"]
    for day in range(2500):
        price = (50 + day / 50) * min(1, 0.5 + abs(day - 2110) / 100)
        rows.append(f"{date(2010, 1, 1) + timedelta(day)},{price:.2f}")
    (folder / "crash.csv").write_text("\n".join(rows))
    euro = ["date,close", "2020-01-01,1.08123", "2020-01-02,1.08251", "2020-01-03,1.08437"]
    (folder / "euro.csv").write_text("\n".join(euro))
    for name, line in PAGES.items():
        subprocess.run([WAGERLAB, *shlex.split(line), "--out", name], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def show(browser: Browser, folder: Path) -> Iterator[Open]:
    def show(name: str, width: int = 1200, scripts: bool = True) -> Page:
        page = browser.new_page(
            viewport={"width": width, "height": 900}, java_script_enabled=scripts
        )
        page.goto((folder / name / "report.html").as_uri())
        return page

    yield show
    for context in browser.contexts:
        context.close()


def complaints(browser: Browser, path: Path) -> list[str]:
    """The requests that a page makes, and its errors."""
    page, heard = browser.new_page(), list[str]()
    page.on("request", lambda request: heard.append(request.url))
    page.on("console", lambda message: heard.append(message.text))
    page.on("pageerror", lambda error: heard.append(error.message))
    page.goto(path.as_uri())
    page.mouse.move(600, 700)
    page.close()
    return [line for line in heard if line != path.as_uri()]


def worths(folder: Path, strategy: str) -> list[float]:
    with (folder / "trace.csv").open() as file:
        return [float(row["worth"]) for row in csv.DictReader(file) if row["strategy"] == strategy]


@pytest.mark.parametrize("name", PAGES)
def test_a_page_makes_no_request_and_no_error(browser: Browser, folder: Path, name: str) -> None:
    assert complaints(browser, folder / name / "report.html") == []
    assert (folder / name / "report.html").stat().st_size < 2_000_000


@pytest.mark.parametrize("name", PAGES)
def test_no_label_overlaps_or_is_clipped(show: Open, name: str) -> None:
    for width in (375, 1200):
        assert show(name, width).evaluate(MISPLACED) == [], width


def test_the_checks_can_fail(browser: Browser, tmp_path: Path) -> None:
    path = tmp_path / "page.html"
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/a.png"
        path.write_text(f'<svg><path d="M NaN 0"/></svg><img src="{address}">')
        heard = complaints(browser, path)
        server.shutdown()
    assert address in heard
    assert any("NaN" in line for line in heard)
    page = browser.new_page()
    page.set_content('<svg><text x="-30" y="20">left</text><text x="-20" y="20">over</text></svg>')
    assert {"clipped: left", "overlap: left | over"} <= set(page.evaluate(MISPLACED))


@pytest.mark.parametrize("name", ["one-run", "analyze"])
def test_a_run_reaches_the_extremes_of_its_trace(show: Open, folder: Path, name: str) -> None:
    traced = worths(folder / "one-run", "flat:stake=2")
    charts = show(name).locator("section:has(h2:text('Worth over')) figure", has_text="stake=2")
    drawn = charts.locator("path.line").evaluate(EXTREMES)
    assert drawn == pytest.approx([min(traced), max(traced)], abs=0.2)


def test_a_history_keeps_its_crash(show: Open, folder: Path) -> None:
    page, traced = show("history"), worths(folder / "history", "hold")
    worth, fall = page.locator("path[data-name=hold]").all()
    assert worth.evaluate(EXTREMES) == pytest.approx([min(traced), max(traced)], abs=0.3)
    deepest = min(now / peak - 1 for now, peak in zip(traced, accumulate(traced, max), strict=True))
    assert deepest < -0.49
    assert fall.evaluate(EXTREMES)[0] == pytest.approx(100 * deepest, abs=0.05)
    assert f"2015-10-12: ${traced[2110]:,.2f}" in (worth.get_attribute("data-tips") or "")
    text = page.inner_text("body")
    assert "crash.csv, from 2010-01-01 to 2016-11-04" in text
    assert f"{-100 * deepest:.1f}%" in text


def test_pointing_at_a_trade_tells_its_date_and_price(show: Open) -> None:
    page = show("history")
    mark = page.locator("figure:has(figcaption:text-is('hold')) text.buy")
    mark.hover(force=True)
    assert page.inner_text("#tip") == "2010-01-01: bought 20 at $50.00"


def test_a_table_sorts_by_its_figures(show: Open) -> None:
    table = show("stock").locator("table").first
    for is_falling in (True, False):
        table.locator("th", has_text="median").click()
        at = table.locator("th").all_inner_texts().index("median")
        cells = table.locator(f"td:nth-child({at + 1})").all_inner_texts()
        medians = [float(cell.replace("$", "").replace(",", "")) for cell in cells]
        assert len(set(medians)) == 6
        assert medians == sorted(medians, reverse=is_falling)


def test_every_point_of_a_sweep_is_printed_without_a_script(show: Open, folder: Path) -> None:
    page = show("sweep", 700, scripts=False)
    page.emulate_media(media="print")
    rows = [row.split("\t") for row in page.locator(".heat tbody tr").all_inner_texts()]
    shown = {
        (row[0], str(100 * at)): float(row[at].strip("○ $").replace(",", ""))
        for row in rows
        for at in range(1, 6)
    }
    with (folder / "sweep/sweep.csv").open() as file:
        points = {
            (it["base"], it["quit_up"]): float(it["mean_final"]) for it in csv.DictReader(file)
        }
    assert shown == pytest.approx(points, abs=0.005)


def test_names_are_whole_and_the_best_of_many_has_its_chart(show: Open) -> None:
    page = show("long-names", 375)
    names = {f"{LONG}100", f"{LONG}200", "<b>a`b</b>"}
    assert set(page.locator(".row span").all_inner_texts()) == names
    assert "All runs of <b>a`b</b> end alike." in page.inner_text("body")
    charts = show("crowd").locator("section:has(h2:text('Worth over')) figcaption")
    assert charts.first.inner_text() == "bold"


def test_the_dark_theme_is_for_screens_only(show: Open) -> None:
    page, colour = show("roulette"), "getComputedStyle(document.documentElement).backgroundColor"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(colour) == "rgb(20, 24, 31)"
    page.emulate_media(media="print")
    assert page.evaluate(colour) == "rgb(255, 255, 255)"


def tip_at(page: Page, mark: Locator, across: float = 0.5, down: float = 0.5) -> str:
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    assert box
    page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
    return page.inner_text("#tip")


def test_the_ring_of_a_goal_is_on_the_value_that_was_found(show: Open, folder: Path) -> None:
    page, found = show("goal"), json.loads((folder / "goal/tune.json").read_text())
    assert page.locator("circle.ring").count() == 1
    assert f"rules.start={found['value']}:" in tip_at(page, page.locator("circle.ring"))


def test_a_map_tells_the_stake_of_the_cell_under_the_pointer(show: Open, folder: Path) -> None:
    with (folder / "policy/policy.csv").open() as file:
        stakes = {
            (str(day), float(row["cash"])): float(row["stake"])
            for row in csv.DictReader(file)
            for day in range(int(row["first_day"]), int(row["last_day"]) + 1)
        }
    page, seen = show("policy"), set()
    for across, down in product((0.4, 0.7, 0.98), (0.1, 0.33, 0.6, 0.9)):
        tip = tip_at(page, page.locator(".plot > svg").first, across, down)
        found = re.fullmatch(r"Day (\d+), \$([\d.]+): (?:([\d.]+)%|nothing)", tip)
        assert found, tip
        day, cash, share = found[1], float(found[2]), float(found[3] or 0)
        assert share == pytest.approx(100 * stakes.get((day, cash), 0) / cash, abs=0.06)
        seen.add((day, cash, share > 0))
    assert len(seen) == 12
    assert any(is_staked for *_, is_staked in seen)


@pytest.mark.parametrize("title", ["Worth over", "Final worth"])
def test_panels_side_by_side_have_the_same_scales(show: Open, title: str) -> None:
    panels = show("stock").locator(f"section:has(h2:text('{title}')) figure").all()
    scales = {tuple(panel.locator("text[x='-6']").all_text_contents()) for panel in panels}
    assert len(panels) > 1
    assert len(scales) == 1
    assert len(scales.pop()) > 1


def test_the_tip_of_a_price_shows_its_move(show: Open) -> None:
    page = show("currency")
    chart = page.locator("section:has(h2:text('The price')) .plot > svg").first
    assert tip_at(page, chart, 0.99) == "2020-01-03: $1.08437"


def test_survival_is_drawn_when_every_plan_fares_alike(show: Open) -> None:
    lines = show("retiree").locator("section:has(h2:text-is('Survival')) path[data-tips]")
    assert lines.count() == 1
    assert lines.evaluate(EXTREMES) == pytest.approx([100, 100], abs=0.2)
