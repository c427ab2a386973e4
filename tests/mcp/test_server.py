import asyncio
import os

import pytest
from fronts import ANNUAL, CALL, EXAMPLES, TIEOUT

mcp = pytest.importorskip("mcp.client.client", reason="needs the extra `mcp`")
stdio = pytest.importorskip("mcp.client.stdio")


async def converse():
    arguments = [*TIEOUT[1:], "mcp", str(EXAMPLES)]
    server = stdio.StdioServerParameters(command=TIEOUT[0], args=arguments, env=dict(os.environ))
    async with mcp.Client(server) as client:

        async def use(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            return result.content[0].text if result.is_error else result.structured_content

        file = ANNUAL.name
        found = await use("search_facts", file=file, words="revenue services", period="FY24")
        services = found["facts"][0]["id"]
        history = ["Services revenue in 2024?"]
        return {
            "tools": (await client.list_tools()).tools,
            "files": await use("list_files", containing="CALL"),
            "found": found,
            "asked": await use("ask", file=file, question="and in 2023?", history=history),
            "quarter": await use("calculate", file=file, program=f"divide({services}, 4)"),
            "undefined": await use("calculate", file=file, program=f"divide({services}, 0)"),
            "statement": await use("financials", files=[file], statement="balance"),
            "outside": await use("mine", call="../pyproject.toml"),
            "footed": await use("foot", file=file),
            "mined": await use("mine", call=CALL.name),
            "checked": await use("check", call=CALL.name, reports=[file]),
        }


@pytest.fixture(scope="module")
def replies():
    return asyncio.run(converse())


def test_the_tools_say_that_they_only_read(replies):
    hints = {tool.name: tool.annotations.read_only_hint for tool in replies["tools"]}
    names = (
        "list_files",
        "ask",
        "search_facts",
        "calculate",
        "financials",
        "mine",
        "check",
        "foot",
    )
    assert hints == dict.fromkeys(names, True)
    assert replies["files"]["files"] == [str(CALL.resolve())]


def test_a_footing_gives_its_differences_and_its_coverage(replies):
    assert replies["footed"]["differences"] == []
    assert replies["footed"]["coverage"]["sum"]["checks"] > 20


def test_an_answer_comes_with_cells_to_cite(replies):
    assert replies["asked"]["answer"] == 78_650_000
    assert replies["asked"]["operands"][0]["source"]["period"] == "year to 31 Dec 2023"


def test_found_facts_can_be_calculated_with(replies):
    assert replies["found"]["facts"][0]["printed"] == "94,200"
    assert replies["quarter"]["answer"] == 94_200_000 / 4


def test_a_statement_comes_with_the_ids_of_its_cells(replies):
    [assets] = [line for line in replies["statement"]["lines"] if line["key"] == "assets"]
    latest = assets["values"][replies["statement"]["periods"][-1]]
    assert (latest["value"], len(latest["facts"])) == (341_810_000, 1)


def test_a_refusal_tells_the_assistant_why(replies):
    assert "divide has no result" in replies["undefined"]
    assert "is not a file under" in replies["outside"]


def test_a_call_is_mined_and_checked(replies):
    assert any(claim["evidence"] for claim in replies["mined"]["claims"])
    assert replies["mined"]["guidance"][0]["low"] > 0
    assert replies["checked"]["counts"]["disagrees"] == 0
    assert replies["checked"]["statements"][0]["verdict"] == "agrees"
