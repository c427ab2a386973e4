"""One report and its call, through each interface."""

import json
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from typing import IO, Any, cast
from urllib.parse import urlencode, urlsplit

from benchmarks import library
from benchmarks.inputs import FIRST_QUESTION, FURTHER_QUESTIONS, LISTS, QUESTIONS, Case
from benchmarks.measure import FAILED, TIEOUT, Cost, Costs, Stopwatch, apart, command, typical


def reading(job: Callable[[str], Costs], report: Path, python: str = "") -> Costs:
    return {"facts": typical(lambda: apart(job, report, python=python).get("facts", FAILED))}


def python(case: Case) -> Costs:
    facts = reading(library.facts, case.report)
    mined = apart(library.mine, case.call) if case.call else {}
    built = apart(library.statements, case.report)
    return facts | mined | built | apart(library.answers, *filter(None, case))


def cli(case: Case) -> Costs:
    ask = "ask", case.report, FIRST_QUESTION
    costs = {
        "facts": command("facts", case.report, "--json"),
        "ask, first": typical(lambda: command(*ask)),
        "lists": command("ask", case.report, LISTS[0]),
        "export": command(*ask, "--xlsx", case.report.with_name("asked.xlsx")),
        "financials": command("financials", case.report, "--xlsx", case.report.with_name("m.xlsx")),
        "foot": command("foot", case.report),
        "drafts": command("check", case.draft, case.report, "--json"),
    }
    if case.call:
        costs["mine"] = command("mine", case.call, "--json")
        costs["check"] = command("check", case.call, case.report, "--json")
    return costs


def batch(case: Case) -> Costs:
    """The second run finds every answer in the output, and so only exports."""
    scratch = case.report.parent
    return {
        "ask, ten": ask_all(case.report, scratch / "ten", QUESTIONS),
        "export": ask_all(case.report, scratch / "ten", QUESTIONS, "--xlsx", scratch / "grid.xlsx"),
        "lists": ask_all(case.report, scratch / "lists", LISTS),
    }


def ask_all(reports: Path, stem: Path, questions: Sequence[str], *options: str | Path) -> Cost:
    """`stem` is the path of the list of questions and of its answers, without a suffix."""
    listed = stem.with_suffix(".txt")
    listed.write_text("\n".join(questions), encoding="utf-8")
    return command("batch", listed, reports, "-o", stem.with_suffix(".jsonl"), *options)


def web(report: str, draft: str, call: str = "") -> Costs:
    with _server("serve", "--port", "0", "--no-browser") as (_, replies, watch):
        with watch.step("start"):
            address = replies.readline().strip()
            _request(address, "GET", "files")
        with watch.step("facts"):
            opened = _upload(address, Path(report), "report")
            history = "histories/" + json.loads(_request(address, "GET", opened))["history"]
            _request(address, "GET", f"{history}/opening")
        _ask(watch, lambda text: _request(address, "POST", f"{opened}/turns", {"question": text}))
        with watch.step("export"):
            _request(address, "GET", f"{opened}/answers.xlsx")
        with watch.step("financials"):
            _request(address, "GET", f"{history}/statements.xlsx")
        with watch.step("foot"):
            _request(address, "GET", f"{history}/footing")
        if call:
            with watch.step("mine"):
                heard = _upload(address, Path(call), "call")
                _request(address, "GET", heard)
            with watch.step("check"):
                _request(address, "POST", f"{heard}/checks/{opened.removeprefix('files/')}")
        with watch.step("drafts"):
            note = _upload(address, Path(draft), "call")
            _request(address, "POST", f"{note}/checks/{opened.removeprefix('files/')}")
    return watch.costs


def mcp(report: str, draft: str, call: str = "") -> Costs:
    """Spoken without the SDK's client, whose own time would be counted too."""
    with _server("mcp", str(Path(report).parent)) as (requests, replies, watch):
        ids = count()

        def send(method: str, **fields: object) -> None:
            print(json.dumps({"jsonrpc": "2.0", "method": method, **fields}), file=requests)

        def request(method: str, **parameters: object) -> None:
            send(method, id=(number := next(ids)), params=parameters)
            # A step that was given up may still be answered.
            reply = next(each for each in map(json.loads, replies) if each.get("id") == number)
            if "error" in reply or reply["result"].get("isError"):
                raise RuntimeError(f"{method} failed: {reply}")

        def use(tool: str, **arguments: object) -> None:
            request("tools/call", name=tool, arguments=arguments)

        with watch.step("start"):
            client = {"name": "benchmarks", "version": "1"}
            request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
            send("notifications/initialized")
        with watch.step("facts"):
            use("search_facts", file=report)
        _ask(watch, lambda text: use("ask", file=report, question=text))
        with watch.step("financials"):
            use("financials", files=[report])
        with watch.step("foot"):
            use("foot", file=report)
        if call:
            with watch.step("mine"):
                use("mine", call=call)
            with watch.step("check"):
                use("check", call=call, reports=[report])
        with watch.step("drafts"):
            use("check", call=draft, reports=[report])
    return watch.costs


INTERFACES: dict[str, Callable[[Case], Costs]] = {
    "Python": python,
    "CLI": cli,
    "batch": batch,
    "web": lambda case: apart(web, *filter(None, case)),
    "MCP": lambda case: apart(mcp, *filter(None, case)),
}


@contextmanager
def _server(*arguments: str) -> Iterator[tuple[IO[str], IO[str], Stopwatch]]:
    """Its standard input and output, and a watch on it."""
    line, pipe = [*TIEOUT, *arguments], subprocess.PIPE
    with subprocess.Popen(line, bufsize=1, stdin=pipe, stdout=pipe, text=True) as server:
        try:
            yield cast(IO[str], server.stdin), cast(IO[str], server.stdout), Stopwatch(server.pid)
        finally:
            server.kill()


def _ask(watch: Stopwatch, ask: Callable[[str], object]) -> None:
    with watch.step("ask, first"):
        ask(FIRST_QUESTION)
    with watch.step("ask, next", len(FURTHER_QUESTIONS)):
        for question in FURTHER_QUESTIONS:
            ask(question)
    with watch.step("lists", len(LISTS)):
        for question in LISTS:
            ask(question)


def _upload(address: str, path: Path, kind: str) -> str:
    """Its path on the server."""
    query = urlencode({"name": path.name, "kind": kind})
    reply = _request(address, "POST", f"files?{query}", path.read_bytes())
    return f"files/{json.loads(reply)['id']}"


def _request(address: str, method: str, path: str, body: bytes | dict[str, Any] = b"") -> bytes:
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    page = urlsplit(address)
    with closing(HTTPConnection(page.netloc)) as connection:
        connection.request(
            method, f"{page.path}api/{path}", content, {"Content-Type": "application/json"}
        )
        response = connection.getresponse()
        if response.status != 200:
            raise RuntimeError(f"{method} {path} failed: {response.read()!r}")
        return response.read()
