"""The words that name what a figure measures."""

import re
from collections.abc import Callable

from tieout.checking import idioms

IsJoined = Callable[[str, str], bool]
"""Whether a comma or an "and" between two words lies within a name."""

SHARES_BOUGHT = "number of shares repurchased"

_TOKEN = re.compile(
    r"as an? (?:percent(?:age)?|%|share) of|U\.S\.|non-? gaa?p|[\w&][\w&'’/+-]*|[,;:.()—–]", re.I
)
_LONGEST = 12
_ASIDE = re.compile(r", [^,]*, $|\([^()]*\) $|[—–] ?[^—–]*[—–] ?$")
_EXCEPTION = re.compile(r"(?<=\w) (?:excluding|including|ex) [^,;]{1,50}$")
_CONTRACTION = re.compile(r"'(?:t|d|ll|ve|re|m)$")
_WHICH = re.compile(r"(?<=\w), which $")
_JOINTS = (",", "and", "&")
_BUYBACK = re.compile(r"repurchas|buy ?backs?|bought back|buying back", re.I)
_SPENT_ON_SHARES = idioms.pattern(r"""(?:through )?(?:open.market )?(?:repurchas\w+|buy ?backs?)
    (?: (?:of )?(?:common )?(?:shares|stock))?""")
_FORM = re.compile(r"\b(?:in the form of|through|via) ", re.I)


def subject_before(head: str, is_joined: IsJoined) -> tuple[str, bool]:
    """The name that `head` ends with, and whether words that may belong to it were left out.

    The name is empty for a pronoun.
    """
    tokens = _TOKEN.findall(_EXCEPTION.sub(" ", _ASIDE.sub(" ", _WHICH.sub(" ", head))))
    start = len(tokens)
    while start and len(tokens) - start < _LONGEST and _belongs(tokens, start - 1, is_joined):
        start -= 1
    left = [token.lower() for token in tokens[max(start - 2, 0) : start]]
    is_listed = len(left) == 2 and left[1] == "and" and left[0].isalpha()
    is_tail = (
        bool(left)
        and left[-1].isalpha()
        and start < len(tokens)
        and tokens[start] in idioms.PREPOSITIONS
    )
    name = _named(tokens[start:])
    return name, is_listed or is_tail or len(
        tokens
    ) - start == _LONGEST or name in idioms.BARE_NAMES


def subject_after(tail: str, is_joined: IsJoined) -> tuple[str, str]:
    """The name that `tail` starts with, and what is left of `tail`."""
    matches = list(_TOKEN.finditer(tail))
    tokens = [match[0] for match in matches]
    end = 0
    while end < min(len(tokens), _LONGEST) and _belongs(["", *tokens], end + 1, is_joined):
        end += 1
    while end and tokens[end - 1].lower() in (
        *idioms.PREPOSITIONS,
        *idioms.DETERMINERS,
        *_JOINTS,
    ):
        end -= 1
    return _named(tokens[:end]), tail[matches[end - 1].end() :] if end else tail


def subject_of_action(verb: str, noun: str, rest: str, is_money: bool) -> str:
    """What "we returned $5 million to shareholders in dividends" is a figure of."""
    clause = f"{noun} {rest}"
    buys, pays = _BUYBACK.search(f"{verb} {clause}"), "dividend" in clause.lower()
    if verb == "returned" and is_money:
        if bool(buys) == pays:
            return "cash returned to shareholders"
        return "dividends paid" if pays else "share repurchases"
    if verb in ("repurchased", "bought", "back"):
        return "share repurchases" if is_money and not noun.endswith("shares") else SHARES_BOUGHT
    if is_money and _SPENT_ON_SHARES.fullmatch(noun):
        return "share repurchases"
    if verb == "earned" and is_money and not noun:
        return "net income"
    if verb in ("paid", "out") and "dividend" in noun.lower():
        return "dividends paid"
    if verb in ("invested", "spent") and (form := _FORM.search(clause)):
        return clause[form.end() :].strip(" .")
    is_telling = verb in ("paid", "repaid", "opened", "closed", "issued", "sold", "shipped")
    return f"{noun} {verb}" if noun and is_telling else noun


def _belongs(tokens: list[str], at: int, is_joined: IsJoined) -> bool:
    word = tokens[at].lower().replace("’", "'")
    before = tokens[at - 1].lower() if at else ""
    after = tokens[at + 1].lower() if at + 1 < len(tokens) else ""
    if word in _JOINTS:
        left = next((t for t in reversed(tokens[:at]) if t.lower() not in _JOINTS), "")
        right = next((t for t in tokens[at + 1 :] if t.lower() not in _JOINTS), "")
        return bool(left and right) and is_joined(left, right)
    if word == "before":
        return idioms.EARNINGS.match(before) is not None
    if word in idioms.DETERMINERS:
        return before in idioms.PREPOSITIONS or before.endswith(" of")
    if word in idioms.ACTIONS:
        follows_noun = before[:1].isalpha() and before not in idioms.BREAKS | {"and"}
        return before == "on" or (follows_noun and (not after or after in idioms.PREPOSITIONS))
    return word[0].isalnum() and word not in idioms.BREAKS and not _CONTRACTION.search(word)


def _named(tokens: list[str]) -> str:
    idle = idioms.IDLE | idioms.DETERMINERS | {","}
    while tokens and tokens[0].lower().replace("’", "'") in idle:
        tokens = tokens[1:]
    while tokens and tokens[-1].lower() in (
        *idioms.PREPOSITIONS,
        *idioms.DETERMINERS,
        *_JOINTS,
    ):
        tokens = tokens[:-1]
    kept = (token for token in tokens if token.lower() not in ("our", "the"))
    return " ".join(kept).replace(" ,", ",")
