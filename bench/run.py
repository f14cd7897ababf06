"""Times Idokoro against its peers, from files to result. Every ratio is to a peer in the same run.

usage: run.py IDOKORO_BINARY WORK_DIR [GRAPH_DIR] [--visits POSTS.tsv] [--large]
GRAPH_DIR has edges.tsv and labels.tsv with numeric ids and codes. POSTS.tsv has user, time, text and area.
Without them, synthetic data is used.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

SCRIPT_DIRECTORY = Path(__file__).parent
ONE_CELL = {"method": "majority-vote", "relation": "follower"}
PAPERS_METHODS = "probability-model,majority-vote,geometric-median,random-neighbor"
LEARNED = {"method": "learned", "relation": "linked", "validation": "kfold:10"}
ONE_SETTING = {"method": "label-propagation", "labelled": "0.005", "alpha": "10", "lambda": "1", "gamma": "1", "k": "10"}
FUSED = {"method": "fused", "labelled": "0.5", "split": "user", "grid": "none"}


@dataclass
class Measurement:
    seconds: float
    megabytes: float
    output: dict[str, Any]

    def get_precision(self) -> float:
        return round(float(self.output["results"][0]["precision"]), 9)


@dataclass
class Job:
    """A benchmark job that runs in both the CLI and the browser."""

    name: str
    task: str
    files: dict[str, Path]
    # Keyed by link parameter name. Except for `grid`, these are also the CLI option names.
    settings: dict[str, str] = field(default_factory=dict)
    is_prediction: bool = False


def measure_command(command: list[str], stdin: IO[bytes] | None = None) -> Measurement:
    """Runs `command`. A peer reports its own time, which excludes Python startup and imports."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout is not None
        output = json.loads(process.stdout.read() or "{}")
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    seconds = output.get("seconds", time.perf_counter() - start)
    return Measurement(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), output)


def measure_interleaved(commands: dict[str, list[str]], rounds: int) -> dict[str, Measurement]:
    """Returns each command's median run. Runs are interleaved, so that load variation affects all commands equally."""
    runs = [{name: measure_command(command) for name, command in commands.items()} for _ in range(rounds)]
    return {name: sorted((round_runs[name] for round_runs in runs), key=lambda run: run.seconds)[rounds // 2] for name in commands}


def build_python_command(script: str, *arguments: object) -> list[str]:
    """Scripts run as subprocesses, because every child would inherit this process's peak memory."""
    return [sys.executable, str(SCRIPT_DIRECTORY / script), *map(str, arguments)]


def print_measurement(name: str, run: Measurement, peer: Measurement) -> None:
    memory = f"{run.megabytes:6.0f} MB" if run.megabytes else " " * 9
    note = run.output.get("note", "")
    print(f"{name:48} {run.seconds:7.2f} s {run.seconds / peer.seconds:6.2f} × {memory}  {note}", flush=True)


def measure_browser(*arguments: object) -> Measurement:
    run = measure_command(["node", str(SCRIPT_DIRECTORY.parent / "tests/bench/browser.js"), *map(str, arguments)])
    return Measurement(run.seconds, run.output.get("megabytes", 0), run.output)


class BenchmarkRunner:
    def __init__(self, binary: str, work_directory: Path, is_large: bool) -> None:
        self.binary, self.work_directory, self.is_large = binary, work_directory, is_large

    def generate_synthetic(self, name: str, *options: str) -> Path:
        directory = self.work_directory / name
        if not (directory / "edges.tsv").exists():
            subprocess.run([self.binary, "synth", f"--out={directory}", *options], check=True)
        return directory

    def generate_variant(self, variant: str, source: Path, name: str) -> Path:
        subprocess.run(build_python_command("inputs.py", variant, source, self.work_directory / name), check=True)
        return self.work_directory / name

    def build_command(self, job: Job) -> list[str]:
        options = {**job.files, **job.settings}
        if options.pop("grid", None):
            options["regions"] = "municipality"
        subcommand = ["predict", "--everyone", f"--out={self.work_directory / 'out.csv'}"] if job.is_prediction else ["evaluate", "--json"]
        return [self.binary, job.task, *subcommand, *(f"--{name}={value}" for name, value in options.items())]

    def measure_in_page(self, job: Job, rounds: int = 1) -> Measurement:
        link = "&".join(f"{name}={value}" for name, value in {"tab": job.task, **job.settings}.items())
        files = json.dumps({kind: str(path) for kind, path in job.files.items()})
        runs = [measure_browser("locate" if job.is_prediction else "run", link, files) for _ in range(rounds)]
        return sorted(runs, key=lambda run: run.seconds)[rounds // 2]

    def compare_with_peers(self, peers: dict[str, list[str]], jobs: list[Job], rounds: int) -> dict[str, Measurement]:
        """Prints each time as a multiple of the first."""
        runs = measure_interleaved(peers | {job.name: self.build_command(job) for job in jobs}, rounds)
        first = next(iter(runs.values()))
        for name, run in runs.items():
            print_measurement(name, run, first)
        for job in jobs:
            print_measurement(f"page: {job.name}", self.measure_in_page(job, min(rounds, 3)), first)
        return runs

    def benchmark_tenfold(self, job: Job, files: dict[str, Path], before: Measurement) -> None:
        larger = Job(job.name, job.task, files, job.settings, job.is_prediction)
        print_measurement(f"ten times the input: {job.name}", measure_command(self.build_command(larger)), before)

    def benchmark_graphs(self, directory: Path) -> None:
        def get_input_files(input_directory: Path) -> dict[str, Path]:
            return {kind: input_directory / f"{kind}.tsv" for kind in ("edges", "labels")}

        one_cell = Job("one cell", "homes", get_input_files(directory), ONE_CELL)
        with_handles = Job("one cell, text ids", "homes", get_input_files(self.generate_variant("handles", directory, "handles")), ONE_CELL)
        table = Job("4 x 4 table", "homes", get_input_files(directory), {"method": PAPERS_METHODS})
        learned = Job("learned, 10-fold", "homes", get_input_files(directory), LEARNED)
        peers = {f"{peer}, one cell": build_python_command("peers.py", peer.lower(), directory) for peer in ("Polars", "DuckDB")}
        runs = self.compare_with_peers(peers, [one_cell, with_handles, table], 5)
        precisions = {name: runs[name].get_precision() for name in [*peers, one_cell.name, with_handles.name]}
        if len(set(precisions.values())) != 1:
            sys.exit(f"the programs disagree: {precisions}")
        polars, runs[learned.name] = runs["Polars, one cell"], measure_command(self.build_command(learned))
        print_measurement(learned.name, runs[learned.name], polars)
        print_measurement(f"page: {learned.name}", self.measure_in_page(learned), polars)
        print_measurement("page: DuckDB-Wasm, one cell", measure_browser("duckdb", *get_input_files(directory).values(), self.work_directory / "duckdb"), polars)
        print_measurement("page: the sample on screen", measure_browser("open"), polars)
        if self.is_large:
            for job in (one_cell, table, learned):
                self.benchmark_tenfold(job, get_input_files(self.generate_synthetic("tenfold", "--users=4723500")), runs[job.name])
            self.benchmark_crawl(directory, runs[one_cell.name], polars)

    def benchmark_crawl(self, directory: Path, baseline: Measurement, polars: Measurement) -> None:
        job = Job("whole crawl from a pipe, one cell", "homes", {"edges": Path("-"), "labels": directory / "labels.tsv"}, ONE_CELL)
        with subprocess.Popen(build_python_command("inputs.py", "crawl", directory), stdout=subprocess.PIPE) as crawl:
            run = measure_command(self.build_command(job), crawl.stdout)
        if run.get_precision() != baseline.get_precision():
            sys.exit("the crawl's unlabelled users changed the result")
        print_measurement(job.name, run, polars)

    def benchmark_posts(self) -> None:
        def get_input_files(scale: int) -> dict[str, Path]:
            options = [f"--users={10_800 * scale}", f"--posts={200_000 * scale}"]
            return {"posts": self.generate_synthetic(f"posts-{scale}", *options) / "posts.tsv"}

        job = Job("every method for posts, tuned", "posts", get_input_files(1), {"labelled": "0.005"})
        runs = self.compare_with_peers({}, [job], 1)
        if self.is_large:
            self.benchmark_tenfold(job, get_input_files(10), runs[job.name])
            self.benchmark_label_spreading(get_input_files(1))

    def benchmark_label_spreading(self, files: dict[str, Path]) -> None:
        names = self.work_directory / "place-names.jsonl"
        measure_command([*self.build_command(Job("", "posts", files, {"method": "most-common"})), f"--predictions={names}"])
        peer = {"scikit-learn, a tenth of the posts": build_python_command("label_spreading.py", names, 10)}
        self.compare_with_peers(peer, [Job("propagation at one setting, all of the posts", "posts", files, ONE_SETTING)], 1)

    def benchmark_dump(self) -> None:
        def get_input_files(millions: int) -> dict[str, Path]:
            directory = self.generate_synthetic(f"dump-{millions}", f"--users={50_000 * millions}", f"--posts={10**6 * millions}")
            return {"posts": self.generate_variant("jsonl", directory / "dump.tsv", f"dump-{millions}.jsonl")}

        job, areas = Job("a dump, to everyone's home", "homes", get_input_files(1), is_prediction=True), self.work_directory / "areas.csv"
        # The peer needs the areas' centres, which any run's counts have.
        small_directory = self.generate_synthetic("few", "--users=100")
        measure_command([*self.build_command(Job("", "homes", {kind: small_directory / f"{kind}.tsv" for kind in ("edges", "labels")})), f"--area-counts={areas}"])
        peer = build_python_command("text_peers.py", "homes", job.files["posts"], areas, self.work_directory / "out.csv")
        runs = self.compare_with_peers({"Polars and scikit-learn, a dump": peer}, [job], 1)
        if self.is_large:
            self.benchmark_tenfold(job, get_input_files(10), runs[job.name])

    def benchmark_visits(self, path: Path) -> None:
        job = Job("fused, half of the users labelled", "posts", {"posts": path}, FUSED)
        runs = self.compare_with_peers({"scikit-learn, tf-idf and a linear classifier": build_python_command("text_peers.py", "posts", path)}, [job], 3)
        if self.is_large:
            self.benchmark_tenfold(job, {"posts": self.generate_variant("tenfold", path, "tenfold.tsv")}, runs[job.name])


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("binary")
    parser.add_argument("work", type=Path)
    parser.add_argument("graph", type=Path, nargs="?")
    parser.add_argument("--visits", type=Path)
    parser.add_argument("--large", action="store_true")
    arguments = parser.parse_args()

    runner = BenchmarkRunner(arguments.binary, arguments.work, arguments.large)
    runner.benchmark_graphs(arguments.graph or runner.generate_synthetic("full-size"))
    runner.benchmark_posts()
    runner.benchmark_dump()
    runner.benchmark_visits(arguments.visits or runner.generate_synthetic("visits", "--users=3500", "--posts=10000") / "posts.tsv")


if __name__ == "__main__":
    main()
