"""Writes saved results into a page of the manual, between its markers, and the chart beside it."""

import statistics
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from . import chart, java, targets
from .peers import PEERS
from .results import Results
from .suites import corpus
from .tables import Table, amount, by_contestant, cell, markdown, verdicts
from .workloads import BY_NAME

START, END = "<!-- results -->", "<!-- end of results -->"
SLOWEST_SHOWN = 10

TITLES = {
    "load": "Loading",
    "cli": "Command line",
    "scaling": "Scaling",
    "python": "Python",
}


def workload_section(results: Results) -> Iterator[str]:
    yield "### Workloads"
    yield (
        "Times are per row, on one thread; `load` is from the file to the first score. A star marks a time taken on "
        "the first part of the batch. pmmlc's `interpreter`, `jit` and `auto` are called from C++. "
        "Every contestant's answers are first checked against the trainer's, except those of `c` and `compiled`."
    )
    for name in results.workloads:
        yield f"**{name}**: {BY_NAME[name].description}."
        yield markdown(by_contestant(results, name))


def corpus_section(results: Results) -> Iterator[str]:
    leads = []
    for name in results.workloads:
        batch, single = (results.values(name, f"batch {size}") for size in (corpus.BATCH, 1))
        if peer := targets.fastest(batch, targets.is_peer):
            best_single = min(time for engine, time in single.items() if targets.is_peer(engine))
            ours = batch[targets.AUTO]
            leads.append((batch[peer] / ours, best_single / single[targets.AUTO], ours, name, peer))
    left_out = Counter(contestant for _, contestant, _ in results.notes)
    yield "### Corpus"
    yield (
        f"pmmlc scores {len(results.workloads)} of {len(results.workloads) + left_out['pmmlc']} models. "
        "A Java engine is left out where it fails or its answers differ: "
        + ", ".join(f"{engine} on {left_out[engine]}" for engine in java.ENGINES)
        + f". That leaves {len(leads)} models to compare."
    )
    if leads:
        medians = [amount(statistics.median(column), "x") for column in list(zip(*leads, strict=True))[:2]]
        yield f"The median lead is {medians[0]} in batch and {medians[1]} on one row. The smallest leads in batch:"
        rows = [
            [name, amount(ours, "s"), peer, amount(batch_lead, "x"), amount(single_lead, "x")]
            for batch_lead, single_lead, ours, name, peer in sorted(leads)[:SLOWEST_SHOWN]
        ]
        yield markdown([["Model", "pmmlc, per row", "Fastest Java engine", "Batch", "One row"], *rows])


def listing(results: Results) -> Table:
    """For the small suites, whose contestants change from line to line."""
    found: dict[tuple[str, str], list[str]] = defaultdict(list)
    for item in results.measurements:
        quantity = f"per row, {item.quantity}" if targets.any_batch(item.quantity) else item.quantity
        found[item.workload, quantity].append(f"{item.contestant} {cell(item)}")
    return [["Workload", "Measure", "Results"], *([*key, "; ".join(cells)] for key, cells in found.items())]


def peers_section(suites: dict[str, Results], machine: dict[str, str]) -> Iterator[str]:
    yield "### Peers"
    rows = [[engine, machine[engine], "PMML"] for engine in java.ENGINES]
    rows += [[peer.name, machine[peer.name], peer.takes] for peer in PEERS]
    yield markdown([["Peer", "Version", "Takes"], *rows])
    yield ", ".join(f"{tool} {machine[tool]}" for tool in ("Java", "Polars", "sklearn2pmml")) + "."
    notes: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for results in suites.values():
        for workload, contestant, text in results.notes if results.suite != "corpus" else []:
            notes[contestant, text][workload] = None
    if notes:
        rows = [[peer, ", ".join(workloads), text] for (peer, text), workloads in sorted(notes.items())]
        yield markdown([["Peer", "Workloads", "What happened"], *rows])


def sections(suites: dict[str, Results], chart_name: str) -> Iterator[str]:
    machine = next(iter(suites.values())).machine
    dates = " and ".join(sorted({results.machine["date"] for results in suites.values()}))
    yield (
        f"Measured on {dates} on {machine['processor']}, {machine['cores']} cores, with {machine['simd'].upper()}. "
        f"Times are medians of at least {min(int(results.machine['rounds']) for results in suites.values())} "
        "interleaved rounds, apart from the corpus's load times, which are taken once."
    )
    if "workloads" in suites:
        yield f"![pmmlc's speed over the fastest peer's, by workload]({chart_name})"
    yield "### Targets"
    yield markdown(verdicts([target for results in suites.values() for target in targets.judge(results)]))
    for name, results in suites.items():
        if name in TITLES:
            yield f"### {TITLES[name]}"
            yield markdown(listing(results))
        else:
            yield from workload_section(results) if name == "workloads" else corpus_section(results)
    yield from peers_section(suites, machine)


def wrapped(block: str) -> str:
    return block if block.startswith("|") else textwrap.fill(block, 120, break_on_hyphens=False)


def write(suites: dict[str, Results], page: Path) -> None:
    before, start, rest = page.read_text().partition(START)
    _, end, after = rest.partition(END)
    if not (start and end):
        raise SystemExit(f"{page} needs the lines {START} and {END}")
    setups = [{k: v for k, v in results.machine.items() if k not in ("date", "rounds")} for results in suites.values()]
    if any(setup != setups[0] for setup in setups):
        raise SystemExit("The saved results come from different machines or versions. Run all the suites again.")
    picture = page.with_suffix(".svg")
    page.write_text("\n\n".join([before + START, *map(wrapped, sections(suites, picture.name)), END + after]))
    if "workloads" in suites:
        picture.write_text(chart.draw(suites["workloads"]))
