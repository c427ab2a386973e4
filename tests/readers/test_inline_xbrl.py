from datetime import timedelta

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from tieout.readers import read_bytes
from tieout.readers.html.transformations import transformed

REGISTRIES = {
    "tr1": "2010-04-20",
    "tr2": "2011-07-31",
    "tr3": "2015-02-26",
    "tr4": "2020-02-12",
    "tr5": "2022-02-16",
}
FORMATS = [
    (None, "1234.5"),
    ("tr1:numcommadot", "1,234.5"),
    ("tr1:numspacedot", "1 234.5"),
    ("tr1:numdotcomma", "1.234,5"),
    ("tr1:numspacecomma", "1 234,5"),
    ("tr1:numcomma", "1,234"),
    ("tr1:numdash", "-"),
    ("tr2:numdotdecimal", "12.345"),
    ("tr2:numcommadecimal", "12.345"),
    ("tr2:zerodash", "—"),
    ("tr2:numunitdecimal", "1.234 euro 5 cent"),
    ("tr3:numdotdecimalin", "12,34,567.8"),
    ("tr3:numunitdecimalin", "1,23,456 rupees 75"),
    ("tr4:num-dot-decimal", "1,234,567"),
    ("tr4:num-dot-decimal", ".25"),
    ("tr4:num-comma-decimal", "12.345"),
    ("tr4:num-comma-decimal", "12,345"),
    ("tr4:num-comma-decimal", "1\xa0234\xa0567,89"),
    ("tr4:num-unit-decimal", "５円２５銭"),
    ("tr4:fixed-zero", "–"),
    ("tr4:fixed-zero", "None"),
    ("tr5:num-dot-decimal-apos", "1’234.5"),
    ("tr5:num-comma-decimal-apos", "1'234,5"),
]
PERIODS = {
    "year": "<i:startDate>2024-01-01</i:startDate><i:endDate>2024-12-31</i:endDate>",
    "prior": "<i:startDate>2023-01-01T00:00:00</i:startDate>"
    "<i:endDate>2024-01-01T00:00:00</i:endDate>",
    "close": "<i:instant>2024-12-31T24:00:00</i:instant>",
    "open": "<i:instant>2024-01-01T00:00:00</i:instant>",
}
UNITS = {
    "eur": "<i:measure>money:EUR</i:measure>",
    "shares": "<i:measure>i:shares</i:measure>",
    "each": "<i:divide><i:unitNumerator><i:measure>money:GBP</i:measure></i:unitNumerator>"
    "<i:unitDenominator><i:measure>i:shares</i:measure></i:unitDenominator></i:divide>",
}
SCHEMA = """<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:larkspur"
 xmlns:i="http://www.xbrl.org/2003/instance" elementFormDefault="qualified">
<import namespace="http://www.xbrl.org/2003/instance"
 schemaLocation="http://www.xbrl.org/2003/xbrl-instance-2003-12-31.xsd"/>{}</schema>"""


def filing(body, hidden="", contexts=""):
    """XHTML that uses none of the usual prefixes."""
    registries = " ".join(
        f'xmlns:{prefix}="http://www.xbrl.org/inlineXBRL/transformation/{day}"'
        for prefix, day in REGISTRIES.items()
    )
    contexts += "".join(context(name, period) for name, period in PERIODS.items())
    units = "".join(f'<i:unit id="{name}">{unit}</i:unit>' for name, unit in UNITS.items())
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<html xmlns="http://www.w3.org/1999/xhtml" xmlns:x="http://www.xbrl.org/2013/inlineXBRL"
 xmlns:i="http://www.xbrl.org/2003/instance" xmlns:money="http://www.xbrl.org/2003/iso4217"
 xmlns:link="http://www.xbrl.org/2003/linkbase" xmlns:xlink="http://www.w3.org/1999/xlink"
 xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:cover="http://xbrl.sec.gov/dei/2024"
 xmlns:lark="urn:larkspur" {registries}>
<head><title/><script/></head><body><div style="display:none"/><x:header>
{hidden and f"<x:hidden>{hidden}</x:hidden>"}
<x:references><link:schemaRef xlink:type="simple" xlink:href="lark.xsd"/></x:references>
<x:resources>{contexts}{units}</x:resources></x:header>{body}</body></html>""".encode()


def context(name, period, segment=""):
    return (
        f'<i:context id="{name}"><i:entity><i:identifier scheme="urn:x">1</i:identifier>{segment}'
        f"</i:entity><i:period>{period}</i:period></i:context>"
    )


def number(text, form=None, name="Sales", ref="year", unit="eur", more='scale="6"'):
    form = f'format="{form}"' if form else ""
    return (
        f'<x:nonFraction name="lark:{name}" contextRef="{ref}" unitRef="{unit}" decimals="0" '
        f"{form} {more}>{text}</x:nonFraction>"
    )


def said(name, text, ref="year"):
    return f'<x:nonNumeric name="{name}" contextRef="{ref}">{text}</x:nonNumeric>'


def table(*cells):
    rows = "".join(f"<tr><td>Sales</td><td>{cell}</td></tr>" for cell in cells)
    return f"<table><tr><td/><td>2024</td></tr>{rows}</table>"


def report_of(*parts, **named):
    return read_bytes(filing(*parts, **named), "lark.xhtml")


def as_arelle_reads(folder, data, concepts):
    """Offline: Arelle comes with the schemas of XBRL itself."""
    from arelle import Cntlr

    elements = "".join(
        f'<element name="{name}" type="i:decimalItemType" substitutionGroup="i:item" '
        f'i:periodType="{kind}"/>'
        for name, kind in concepts.items()
    )
    (folder / "lark.xsd").write_text(SCHEMA.format(elements))
    (folder / "lark.xhtml").write_bytes(data)
    arelle = Cntlr.Cntlr(logFileName="logToBuffer", disable_persistent_config=True)
    arelle.webCache.workOffline = True
    found = {}
    for fact in arelle.modelManager.load(str(folder / "lark.xhtml")).facts:
        (above,), below = fact.unit.measures
        start = fact.context.startDatetime if fact.context.isStartEndPeriod else None
        is_shares = above.localName == "shares"
        found[str(fact.qname)] = (
            float(fact.value),
            start and start.date(),
            fact.context.endDatetime.date() - timedelta(days=1),
            "count" if is_shares else "per_share" if below else "money",
            None if is_shares else above.localName,
        )
    arelle.close()
    return found


@pytest.mark.parametrize("in_prose", [False, True])
def test_values_periods_and_units_agree_with_arelle(tmp_path, monkeypatch, in_prose):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    tags, concepts = [], {}
    for n, (form, text) in enumerate(FORMATS):
        ref, unit = list(PERIODS)[n % 4], list(UNITS)[n % 3]
        more = f'scale="{(6, 3, -2, 0, 0, 0)[n % 6]}"' + ' sign="-"' * (n % 5 == 0)
        tags.append(number(text, form, f"Item{n}", ref, unit, more))
        concepts[f"Item{n}"] = "instant" if "instant" in PERIODS[ref] else "duration"
    data = filing("".join(f"<p>It was {t} in all.</p>" for t in tags) if in_prose else table(*tags))
    ours = {
        f.concept: (f.tagged_sign * f.value, f.period.start, f.period.end, f.unit, f.currency)
        for f in read_bytes(data, "lark.xhtml").facts
    }
    assert len(ours) == len(FORMATS)
    assert ours == as_arelle_reads(tmp_path, data, concepts)


@pytest.mark.parametrize(
    ("words", "value"),
    [("no", 0), ("None", 0), ("three", 3), ("Twenty-one", 21), ("two hundred and six", 206)],
)
def test_a_tagged_number_in_words_is_a_fact(words, value):
    tag = number(words, "sec:numwordsen", unit="shares", more="")
    (fact,) = report_of(f"<p>We run one mill and {tag} plants.</p>").facts
    assert (fact.printed, fact.value, fact.unit) == (words, value, "count")


@seed(1)
@given(st.integers(0, 10**14), st.sampled_from([".", " ", "\xa0", "’", ""]))
def test_any_grouping_gives_the_same_number_with_a_decimal_comma(cents, mark):
    text = f"{cents // 100:,}".replace(",", mark) + f",{cents % 100:02}"
    assert transformed(text, "ixt:num-comma-decimal-apos") == f"{cents // 100}.{cents % 100:02}"


def test_brackets_and_scale_words_count_around_a_number_in_any_format():
    loss = number("1 234,5", "tr4:num-comma-decimal", more='scale="6" sign="-"')
    facts = report_of(f"{table(f'({loss})')}<p>We lost €{loss} million.</p>").facts
    assert [(f.printed, f.value, f.tagged_sign) for f in facts] == [
        ("(1 234,5)", -1234.5e6, -1),
        ("€1 234,5 million", 1234.5e6, -1),
    ]


def test_a_tag_does_not_go_to_another_number_with_the_same_digits():
    facts = report_of(f"<p>Our 12 stores sold {number(12)} in all.</p>").facts
    assert [fact.value for fact in facts] == [12, 12e6]


def test_of_nested_tags_a_cell_takes_that_of_its_column():
    (fact,) = report_of(table(number(number(5, name="Now"), name="Then", ref="prior"))).facts
    assert (fact.concept, fact.value) == ("lark:Now", 5e6)


def test_nil_and_hidden_tags_are_no_facts_and_cdata_is_text():
    nil = '<x:nonFraction name="lark:Fees" contextRef="year" unitRef="eur" xsi:nil="true"/>'
    (fact,) = report_of(table(nil + number("<![CDATA[5]]>")), hidden=number(99)).facts
    assert (fact.concept, fact.value) == ("lark:Sales", 5e6)


def test_each_member_has_its_axis_whether_listed_or_typed():
    segment = (
        '<i:segment><d:explicitMember dimension="lark:AreaAxis">lark:WestMember</d:explicitMember>'
        '<d:typedMember dimension="lark:LoanAxis"><lark:Id>B</lark:Id></d:typedMember></i:segment>'
    )
    west = context("west", PERIODS["year"], segment)
    shown = report_of(table(number(5, ref="west")), contexts=west).facts[0].to_dict()
    assert shown["axes"] == ["lark:AreaAxis", "lark:LoanAxis"]
    assert shown["members"] == ["lark:WestMember", "B"]


def test_the_cover_tags_name_the_company_the_form_and_the_fiscal_period():
    dates = "<i:startDate>2024-02-01</i:startDate><i:endDate>2024-07-31</i:endDate>"
    cover = {
        "EntityRegistrantName": "Larkspur <x:exclude>(logo)</x:exclude>Stores",
        "TradingSymbol": "LARK",
        "DocumentType": "10-Q",
        "AmendmentFlag": "true",
        "EntityCentralIndexKey": "42",
        "DocumentFiscalYearFocus": "2024",
    }
    hidden = "".join(said(f"cover:{name}", text, "half") for name, text in cover.items())
    report = report_of(f"<p>Tern Inc.</p>{table(number(5))}", hidden, context("half", dates))
    assert (report.company, report.ticker) == ("Larkspur Stores", "LARK")
    assert (report.form, report.cik, report.period_name) == ("10-Q/A", "0000000042", "Q2 FY2024")


def test_a_european_filing_is_named_by_its_own_tag_and_never_by_its_prose():
    body = f"<p>Tern Advisers Ltd (NYSE: TERN) reported on our pay.</p>{table(number(5))}"
    name = said("ifrs-full:NameOfReportingEntityOrOtherMeansOfIdentification", "Larkspur Oyj")
    assert (report_of(body).company, report_of(body).ticker) == (None, None)
    assert report_of(body, name).company == "Larkspur Oyj"


def test_a_tag_settles_what_a_dot_means_in_the_cells_beside_it():
    tag = number("11.200", "tr4:num-comma-decimal", more="")
    assert [fact.value for fact in report_of(table(tag, "12.300")).facts] == [11_200, 12_300]


def test_an_immaterial_amount_is_not_zero_whatever_its_tag():
    body = f"<p>Losses were {number('immaterial', 'tr4:fixed-zero')}.</p>{table(number(5))}"
    assert [fact.value for fact in report_of(body).facts] == [5e6]


def test_xhtml_itself_may_have_a_prefix():
    page = (
        b'<?xml version="1.0"?><h:html xmlns:h="http://www.w3.org/1999/xhtml"><h:body><h:table>'
        b"<h:tr><h:td>Sales</h:td><h:td>5</h:td></h:tr></h:table></h:body></h:html>"
    )
    (fact,) = read_bytes(page, "a.xhtml").facts
    assert (fact.label, fact.value, fact.location.table) == ("Sales", 5, 0)
