"""The stock phrases and headings of earnings calls."""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), re.IGNORECASE)


# Whole lines.
MANAGEMENT_LIST = _any(r"(company|corporate) (participants|representatives|speakers)", "executives")
ANALYST_LIST = _any(r"(conference call|other) partici\w+", "analysts")
MIXED_LIST = _any(r"(call )?participants", "speakers", "presenters")
PREPARED_HEADING = _any("presentation", "prepared remarks", r"management discussion( section)?")
QA_HEADING = _any(r"(questions?[ -](and|&)[ -]answers?|q ?& ?a)( session| section)?")
END_OF_CALL = _any("disclaimer", "definitions", r"duration: \d+ minutes", "end of call")
ADVERT_START = _any(r"\d+ stocks we like better than .*")
ADVERT_END = _any(r"\*stock advisor returns .*")
PAGE_MARK = _any(
    r"(page )?\d{1,3}( ?(of|/) ?\d{1,3})?",
    r"- ?\d{1,3} ?-",
    r"(copyright\b|©).{0,200}",
    r".{0,120}all rights reserved\.?",
    r".{0,120}\bpage \d{1,3} of \d{1,3}",
)
TABLE_ROW = re.compile(r"(?:\s[$(]*(?:\d[\d,.]*|[—–])\)?(?: ?%)?(?: \$)?){3}$")

# Speakers and their titles.
OPERATOR = _any(r"(the |conference |call )?(operator|moderator|coordinator)", r"(meeting )?host")
ANALYST_TITLE = _any(r"\banalysts?\b", r"\bresearch division\b", r"\bequity research\b", r"^q\b")
MANAGEMENT_TITLE = _any(
    r"\b(c[efotimr]o|[se]?vp|ir|chief|officer|president|chair(man|woman|person)?|founder)\b",
    r"\b(treasurer|controller|counsel|secretary|executive|investor relations|management)\b",
    r"\b(finance director|company representative)\b",
    r"^a$",
)
OTHER_TITLE = _any(r"\b(director|head|manager|partner|speaker|participant|unidentified|unknown)\b")
NAME_PARTICLE = re.compile("al|and|bin|d[aeiu]|de[lr]|el|l[ae]|of|the|v[ao]n")
NOT_IN_NAMES = _any(
    r"\b(inc|corp|corporation|company|ltd|llc|plc|group|holdings|limited|transcript|call)\b",
    r"\b(revenues?|sales|income|earnings|margins?|cash|results|highlights|outlook|guidance)\b",
    r"\b(financial|operating|quarter|year|fiscal|total|net|gross|segment|business|assets)\b",
    r"\b(note|plus|less|liabilities|source|date|time|slide|page|summary|overview|update|remarks|statements?|contents)\b",
    r"\b(first|second|third|finally|thanks?|yes|no|okay|good|our|we|and|in|for|to)\b",
)

# Speech.
HAND_OVER = _any(
    r"\b(first|next|last|final|following|another) question\b.{0,30}?\b(from|line of|goes to)\b",
    r"\bquestion (\w+ )?(comes?|coming|is) from\b",
    r"\b(has|have) (our|the) (first|next|last|final) question\b",
    r"\bfrom the line of\b",
    r"\bwe('ll|’ll| will)? (now |next )?(go|move) (next |now |on ){0,2}to "
    r"(?-i:[A-Z]\w+ [A-Z]\w+) (with|of|at|from)\b",
)
TO_MANAGEMENT = _any(r"\b(turn|hand|pass) (\S+ ){0,4}(over|back)\b", r"\b(welcome to|your host)\b")
OPERATOR_SPEECH = _any(
    r"\blisten[- ]only\b",
    r"\b(your|the) (conference )?operator (for )?today\b",
    r"\bbe your (conference )?operator\b",
    r"\byour lines? (is|are) (now )?(open|live)\b",
    r"\b(proceed with|ask|state|receive) your questions?\b",
    r"\bplease (go ahead|proceed)\b",
    r"\b(press|pressing) (the )?star\b",
    r"\byou may (now |all )?(disconnect|begin)\b",
    r"\boperator instructions\b",
    r"\b(call|conference) is being recorded\b",
)
ASKING = _any(
    r"\b(i|we)(['’]m| am| was| were)? (just )?(wonder(ing|ed)?|curious)\b",
    r"\b(can|could|would) you (please |just |maybe )?(talk|give|help|provide|comment|share)\b",
    r"\bif you (could|can) (just |maybe )?(talk|give|help|provide|comment|share|elaborate)\b",
    r"\b(want(ed)?|like) to ask\b",
    r"\bany (color|colour|thoughts)\b",
    r"\btaking (my|our|the) questions?\b",
    r"\bmy (first |second |follow-up )?question\b",
)
FOLLOW_UP = _any(r"\bfollow[- ]up\b", r"\b(that['’]s|very|really) helpful\b", r"\bone more\b")
TAG_QUESTION = _any(r"\b(right|okay|ok|you know|correct)\?$")
NAME_AND_FIRM = re.compile(r"[A-Z][a-z]+ [A-Z][\w'’-]+,? with [A-Z][\w&. ]{1,30}\.")
