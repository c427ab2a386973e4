"""A long question, cut down to what it asks and how it defines its terms."""

import re
from dataclasses import dataclass

from tieout.answering.formulas import cues
from tieout.text.glossary import Glossary, keywords
from tieout.text.period_parser import find_periods
from tieout.text.sentences import split_sentences

_CLAUSE = r"[^,.?;:()]*"
_SOURCE = r"""(?:statements?|balance sheets?|p&l|tables?|notes?|disclosures?|sections?|data|columns?
    |reconciliation|filing|release|10-?[kq]|md&a|footnotes?)"""
_YEAR = cues.pattern(r"\b(?:fy ?\d+|20\d\d)\b")
_PRESENTATION = cues.pattern(rf"""
    \b(?:(?:and |please )*round(?:ed|ing)?\b{_CLAUSE}
    |(?:and |to |with |give |in ){{0,3}}(?:one|two|three|\d) (?:decimals?|dp)\b(?: places?)?
    (?: is enough| will do)?
    |(?:and )?keep(?:ing)? the sign|(?:an? )?\w+ should (?:be shown|come out){_CLAUSE}
    |(?:show|report|give)\w* (?:it|a \w+|the \w+) as (?:a )?(?:positive|negative){_CLAUSE})""")
_SOURCES = cues.pattern(rf"""
    \b(?:(?:based|relying|drawing|draw|base (?:it|the \w+))(?: only| primarily)? on|according to
    |(?:both |as )?(?:taken |shown |reported |work )?(?:straight |primarily )?(?:from|in|on)
    |per|using|use|look(?:ing)? at|checking against|refer to)
    \s(?:just |only )?the (?:[\w&'-]+ ){{0,4}}?{_SOURCE}\b(?! \w+ (?:share|price))
    (?: of (?:\w+ )?(?:operations|income|earnings|cash flows?|financial position))?
    (?: only| figure)?""")
_DERIVATION = cues.pattern(r"""
    \b(?:given|from|using|based on|out of) (?:the |its )?(?:[\w-]+ ){1,4}(?:and|less|minus)
    \s(?:[\w-]+ ){1,4}(?:numbers|figures|columns|totals)\b""")
_PURPOSE = cues.pattern(rf"""
    \b(?:so (?:that )?(?:I|we)|because|even though|since (?:I|we|my)|before I|which (?:we|I)|with no
    |(?:acting |answer )?as an? \w+ analyst|assume (?:that )?you|you are
    |(?:for|in) (?:my|our|an?|the) (?:\w+ ){{0,3}}?(?:model|memo|deck|analysis|screen|comp sheet
    |write-?up|presentation|dcf|valuation|template|comparison table|peer table|meeting|committee)
    \b(?=\s*(?:[,:.?]|$))
    |(?:I am|I['’]m|we are|we['’]re) \w+ing(?! (?:for|to (?:find|get|know)|what|how|if|whether)))
    \b{_CLAUSE}""")
_DEFINITION = cues.pattern(r"""
    [,;]? (?=where (?:\S+ ){1,5}(?:is|=|means|equals) )|, (?=meaning )|;\s
    |,? (?:if it is |which is )?(?=defined (?:\w+ )?as )|, which for this purpose (?=is |means )""")
_PRONOUN_HEAD = cues.pattern(r"""
    ^\W*(?:please )?(?:(?:it is |the \w+ is )?(?:defined|(?:define|derive|calculate|compute) it)
    (?: \w+)? as|meaning|means|is|the (?:ratio|margin|figure) is|(?:test|do) that[^:]*:)\s""")
_NOT_A_SOURCE = r"(?!op|invest|financ|continu|the \w+ (?:\w+ )?statement)"
_NEXT_STEP = r"(?:,? (?:and |then )+|^(?:now |and )?)"
_AS_OPERATORS = cues.rewrites(
    (rf"\b(?:subtract|deduct) ([^.?;]+?) from {_NOT_A_SOURCE}([^.?;]+)", r"\2 minus \1"),
    (r"\b(?:subtract|deduct) (it|that|this) from ([^.?;]+)", r"\2 minus \1"),
    (rf"{_NEXT_STEP}divid(?:e|ing) (?:it |that |the \w+ )?by\b", " /"),
    (r"\bdivid(?:e|ing) ([^.?;]+?) by\b", r"\1 /"),
    (r" (?:deduct|subtract) both ([^.?;]+) and ", r" deduct \1 minus "),
    (r" add back both ([^.?;]+?) and (?!dev|amort|equip|admin)", r" add back \1 plus "),
    (
        rf"{_NEXT_STEP}(?:subtract|deduct|take away|take off|net off)\b",
        " minus",
    ),
    (r",? (?:and |then |if we )+add(?: back)?\b", " plus"),
    (r"^(?:now |and )?add(?: back| in)? (?!.*\b(?:and|to|up|together|them)\b)", "plus "),
    (r",? (?:and |then )+express (?:it|that|the \w+)(?= as an? \w+ of)", ""),
    (
        r"\b(?:take|taking|start (?:from|with)|count|include) (?!rate)"
        r"(?=.*(?: minus | plus | less | / ))",
        "",
    ),
    (r"\bfor (?:every|each) dollar of ([^,]+), how (?:much|many cents)", r"what % of \1"),
    (r"\bhow (?:much|many cents) (?:out )?of (?:each|every) (\w+) dollar", r"what % of \1"),
    (r"\bhow (?:much|many cents) (?:out )?of (?:each|every) dollar of", "what % of"),
    (r"\badd(?: back)? (?!that|it\b|this|up)([^.?;]+?) to ([^.?;,]+)", r"\2 plus \1"),
    (r"\badd (?:that|it|this) to\b", "plus"),
    (r"\b(?:unadjusted|simple|simply)\b", ""),
)


@dataclass(frozen=True, slots=True)
class Trimmed:
    core: str
    """The sentence that asks."""
    asides: tuple[str, ...]
    """The other sentences and defining clauses."""
    sources: str
    """Where the question says to look."""


def trim(text: str, glossary: Glossary) -> Trimmed:
    text = cues.ABBREVIATION.sub(r"\1", text)
    sources = " ".join(found[0] for found in _SOURCES.finditer(text))
    sentences = [_with_operators(_plain(text[start:end])) for start, end in split_sentences(text)]
    parts = [part for each in sentences for part in _DEFINITION.split(each) if keywords(part)]
    core = max(parts or [text], key=lambda part: _claim(part, glossary))
    asides = (_PRONOUN_HEAD.sub("", part) for part in parts if part is not core)
    return Trimmed(core, tuple(asides), sources)


def _plain(sentence: str) -> str:
    """Without what it says of sources, purposes and presentation, other than their years."""
    if find_periods(rest := _DERIVATION.sub(" ", sentence)):
        sentence = rest
    for idle in (_PRESENTATION, _SOURCES, _PURPOSE, *cues.STATEMENTS.values()):
        sentence = idle.sub(lambda found: f" {' '.join(_YEAR.findall(found[0]))} ", sentence)
    return re.sub(r"^[\s,]+", "", sentence)


def _with_operators(sentence: str) -> str:
    """An instruction such as "divide A by B" becomes "A / B"."""
    for pattern, replacement in _AS_OPERATORS:
        sentence = pattern.sub(replacement, sentence)
    return sentence


def _claim(sentence: str, glossary: Glossary) -> float:
    """How strongly a sentence claims to be the question."""
    names_item = any(phrase in glossary.named for phrase in glossary.phrases(keywords(sentence)))
    asks = "?" in sentence or bool(cues.ASKS.search(sentence))
    defines = bool(_PRONOUN_HEAD.search(sentence) or re.match(r"\W*where\b", sentence))
    is_instruction = bool(
        re.match(r"\W*(?:please )?(?:answer|express|state|report|present|show it)", sentence, re.I)
    )
    return 2 * names_item + 1.5 * asks + 0.6 * ("?" in sentence) - 3 * defines - 2 * is_instruction
