"""The list of checks, and running them on a report."""

from collections.abc import Callable, Iterable, Sequence

from tieout.financials.filing_lines import Filing
from tieout.financials.footing.comparatives import comparatives
from tieout.financials.footing.findings import Finding, Footing
from tieout.financials.footing.prose_ties import prose_against_tables
from tieout.financials.footing.reprints import repeated_figures
from tieout.financials.footing.statement_ties import balance_sheet_sides, cash_against_flows
from tieout.financials.footing.suspects import with_suspects
from tieout.financials.footing.table_totals import table_totals
from tieout.financials.history import Combined
from tieout.report.records import Report
from tieout.text.glossary import Glossary

Check = Callable[[Filing, Sequence[Filing]], Iterable[Finding]]
"""It is given the filing to foot, and the earlier ones, oldest first."""

CHECKS: tuple[Check, ...] = (
    balance_sheet_sides,
    cash_against_flows,
    table_totals,
    repeated_figures,
    prose_against_tables,
    comparatives,
)


def foot(report: Report, glossary: Glossary) -> Footing:
    """Of several filings, the latest is footed and the others give its comparatives."""

    filings = report.bases.filings if isinstance(report, Combined) else ()
    *earlier, filing = filings or [Filing.of(report, glossary)]
    found: dict[frozenset[str], Finding] = {}
    # Two checks may make the same comparison. It keeps the name that the first gives it.
    for finding in (finding for check in CHECKS for finding in check(filing, earlier)):
        found.setdefault(frozenset(fact.id for fact in finding.figures), finding)
    findings = with_suspects(list(found.values()), filing.report)
    places = {fact.id: at for at, fact in enumerate(filing.report.facts)}

    def order(finding: Finding) -> tuple[bool, bool, int]:
        cause = finding.suspect.fact if finding.suspect else finding.fact
        return not finding.differs, finding.kind == "comparative", places.get(cause.id, 0)

    names = tuple(each.report.name for each in earlier)
    return Footing(filing.report, tuple(sorted(findings, key=order)), names)
