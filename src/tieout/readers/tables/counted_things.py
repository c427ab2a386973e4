"""Words that name what is counted or measured, and is no amount of money."""

import re

_PEOPLE_AND_PLACES = (
    r"employees|associates|clients|stores|shops|restaurants|branches|locations|offices|homes|lots"
    r"|communities|vehicles|deliveries|shipments|subscribers|people|rooms|wells|rigs|customers"
    r"|members|memberships|patients|students|merchants|hotels|beds|aircraft|vessels|outlets|sites"
    r"|clinics|hospitals|clubs|plants|warehouses|dealerships|cent(?:er|re)s|trucks|tractors|cars"
    r"|atms|agents|advisors|households|connections|personnel|policies|apartments|closings"
)
_IN_BULK = (
    r"users|[mdw]aus?|mapcs|trips|rides|visits|visitors|passengers|downloads|streams|listeners"
    r"|impressions|viewers|players|buyers|nights|carloads|miles|kilomet(?:er|re)s|[ar][sp][mk]s"
    r"|gallons|barrels|tons|tonnes|lit(?:er|re)s|hectolit(?:er|re)s|ounces|unit cases|parcels"
    r"|[kmgt]wh|square (?:feet|foot|footage|met(?:er|re)s)|acres|hectares|hours"
)
_UNITS_OF_MEASURE = (
    r"[km]?[dw]?mt|[km]t|[km]?oz|kg|lbs|[kmg]w|m{0,2}(?:boe|bbls?|cfe?|btus?)(?:/d(?:ay)?|d)?"
    r"|bcfe?|bpd|teus?|sq\.? ?(?:ft|m)\.?|sqm|m2|m²|km|mph|units|number|no\.|#|persons|people"
    r"|heads|ftes?|headcount|count|pieces|pcs"
)

MAY_BE_COUNTED = re.compile(
    rf"^(?:\w+ ){{0,2}}(?:{_PEOPLE_AND_PLACES})\b|\b(?:{_PEOPLE_AND_PLACES})$"
)
"""As likely to be a line of sales or of assets: "Stores", "Vehicles"."""

IN_BULK = re.compile(rf"\b(?:{_IN_BULK})\b|\borders\b")
"""Reports count these in thousands or millions as a rule."""

COUNTED = re.compile(
    rf"(?<!\d )(?<!end )(?<!end-)\b(?:{_IN_BULK}|ftes?)\b"
    rf"|\b(?:homes|units|lots|vehicles|cars|stores|contracts|policies) (?:ordered|sold|delivered"
    r"|closed|shipped|produced|opened|built|completed|started|financed"
    r"|in (?:backlog|service|force))"
    r"|\b(?:active|paying|paid|registered|premium|postpaid|prepaid|unique) (?:\w+ )?"
    r"(?:customers|accounts|members|subscribers|clients|sellers|merchants)\b"
    r"|\b(?:subscriber|customer|net) (?:add(?:ition)?s)$|^(?:total )?(?:unit|sales) volumes?$"
    r"|\b(?:home|unit|vehicle) (?:orders|starts|deliveries)$"
    r"|\b(?:pounds|lbs|weight) ?/ ?[a-z]|\blength of (?:haul|stay)\b|\btonnage$"
    r"|\b(?:closed|sold|shipped|delivered) units$|\b(?:job|role|position) (?:cuts|reductions)$"
    r"|\b(?:jobs|roles|positions) (?:cut|eliminated)$"
)
"""These count things, unless the label speaks of money too."""

MEASURED_IN = re.compile(
    rf"[(\[](?!per )(?:in )?(?:\w+ (?:of )?)?"
    rf"(?:{_IN_BULK}|{_UNITS_OF_MEASURE}|homes|vehicles|stores)"
    r"(?: per \w+)?[)\]]"
    rf"|(?:,| in|\bin \w+ of) (?:{_IN_BULK}|units)$"
)
"""A label that gives its own unit: "Shipments (kmt)"."""
