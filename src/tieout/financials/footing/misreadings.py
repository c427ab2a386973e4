"""Which recognised figures the report's own totals put in doubt, and which they bear out."""

from dataclasses import replace

from tieout.financials.filing_lines import Filing
from tieout.financials.footing.findings import Finding
from tieout.financials.footing.statement_ties import balance_sheet_sides, cash_against_flows
from tieout.financials.footing.table_totals import table_totals
from tieout.readers.ocr.recognition_marks import UNCLEAR
from tieout.report.records import Fact, Report
from tieout.text.glossary import Glossary

DOES_NOT_FOOT = "it is part of a total that does not add up"
_TOTALS = (table_totals, balance_sheet_sides, cash_against_flows)


def with_doubts(report: Report, glossary: Glossary) -> Report:
    """Any figure of a total that fails may be the misread one, so each is in doubt."""
    filing = Filing.of(report, glossary)
    findings = [finding for check in _TOTALS for finding in check(filing, ())]
    failing = {fact.id for each in findings if each.differs for fact in each.figures}
    proven = {fact.id for each in findings if _is_proof(each) for fact in each.figures}

    def judged(fact: Fact) -> Fact:
        if fact.recognised and fact.id in failing:
            return replace(fact, doubt=DOES_NOT_FOOT)
        return replace(fact, doubt=None) if fact.doubt == UNCLEAR and fact.id in proven else fact

    return replace(report, facts=tuple(map(judged, report.facts)))


def _is_proof(finding: Finding) -> bool:
    """Only a plain sum tests the signs too, and two unclear figures may share one slip."""
    return (
        finding.gap == 0
        and all(sign > 0 for sign, _ in finding.terms)
        and sum(bool(fact.doubt) for fact in finding.figures) == 1
        and all(fact.value for fact in finding.figures if fact.doubt)
    )
