"""Words that name what is counted or measured, and is no amount of money."""

import re

_PEOPLE_AND_PLACES = (
    r"employees|associates|clients|stores|shops|restaurants|branches|locations|offices|homes|lots"
    r"|communities|vehicles|deliveries|shipments|subscribers|people|rooms|wells|rigs|customers"
    r"|members|memberships|patients|students|merchants|hotels|beds|aircraft|vessels|outlets|sites"
    r"|clinics|hospitals|clubs|plants|warehouses|dealerships|cent(?:er|re)s|trucks|tractors|cars"
    r"|atms|agents|advisors|households|connections|personnel|policies|apartments|closings"
    r"|colleagues|workers|teammates|pilots|engineers|nurses|teachers|apprentices|volunteers|hires"
    r"|leavers|guests|diners|shoppers|residents|learners|graduates|cardholders|countries|cities"
    r"|destinations|routes|flights|departures|sailings|screens|gyms|pubs|caf[eé]s|salons|kiosks"
    r"|showrooms|campuses|factories|depots|chargers|lockers|berths|desks|locomotives|railcars"
    r"|injuries|incidents|accidents|fatalities|complaints|spills|surgeries|prescriptions"
    r"|franchisees"
)
_IN_BULK = (
    r"users|[mdw]aus?|mapcs|trips|rides|visits|visitors|passengers|downloads|streams|listeners"
    r"|impressions|viewers|players|buyers|nights|carloads|miles|kilomet(?:er|re)s|[ar][sp][mk]s"
    r"|gallons|barrels|tons|tonnes|lit(?:er|re)s|hectolit(?:er|re)s|ounces|unit cases|parcels"
    r"|(?:kilo|mega|giga)watts?"
    r"|[kmgt]wh|square (?:feet|foot|footage|met(?:er|re)s)|acres|hectares|hours"
)
UNITS_OF_MEASURE = (
    r"[km]?[dw]?mt|[km]t|[km]?oz|kg|lbs|[kmg]w|m{0,2}(?:boe|bbls?|cfe?|btus?)(?:/d(?:ay)?|d)?"
    r"|bcfe?|bpd|teus?|sq\.? ?(?:ft|m)\.?|sqm|m2|m²|km|mph|units|number|no\.|#|persons|people"
    r"|heads|ftes?|headcount|count|pieces|pcs"
    r"|[km]?t ?co[2₂][ -]?(?:eq?)?|[kmg]w(?:p|e|ac|dc)|[gtp]j|m3|m³|ha|hl|[km]tpa|tpd|g/t|ct|carats"
    r"|[gtp]b|[mg]bps|minutes|seconds|met(?:er|re)s|feet|bushels|cwt|pairs|cases|seats|beds|rooms"
)

MAY_BE_COUNTED = re.compile(
    rf"^(?:\w+ ){{0,2}}(?:{_PEOPLE_AND_PLACES})\b|\b(?=\w++$)(?:{_PEOPLE_AND_PLACES})$"
)
"""As likely to be a line of sales or of assets: "Stores", "Vehicles"."""

COUNTED_OR_VALUED = re.compile(
    r"(?:^|> )(?:(?:total|net|gross|new) )*(?:orders|backlog|transactions|contracts|cancellations"
    r"|(?:loans|accounts|mortgages) (?:serviced|originated|closed|funded))(?: \([^()$]*\))?$"
)
"""One company gives the number of these, and the next their value."""

IN_BULK = re.compile(rf"\b(?:{_IN_BULK})\b|\borders\b")
"""Reports count these in thousands or millions as a rule."""

COUNTED = re.compile(
    # The first test passes over every place at which no word starts.
    rf"\b(?=\w)(?:(?<!\d )(?<!end )(?<!end-)(?:{_IN_BULK}|ftes?)\b"
    rf"|\b(?:homes|units|lots|vehicles|cars|stores|contracts|policies) (?:ordered|sold|delivered"
    r"|closed|shipped|produced|opened|built|completed|started|financed"
    r"|in (?:backlog|service|force))"
    r"|\b(?:active|paying|paid|registered|premium|postpaid|prepaid|unique) (?:\w+ )?"
    r"(?:customers|accounts|members|subscribers|clients|sellers|merchants)\b"
    r"|\b(?:subscriber|customer|net) (?:add(?:ition)?s)$|^(?:total )?(?:unit|sales) volumes?$"
    r"|\b(?:package|parcel|shipment|freight|passenger|traffic) volumes?\b"
    r"|\b(?:home|unit|vehicle) (?:orders|starts|deliveries)$"
    r"|\b(?:pounds|lbs|weight) ?/ ?[a-z]|\blength of (?:haul|stay)\b|\btonnage$"
    r"|\b(?:closed|sold|shipped|delivered) units$|\b(?:job|role|position) (?:cuts|reductions)$"
    r"|\b(?:jobs|roles|positions) (?:cut|eliminated|created)$"
    r"|\b(?:patents|applications|permits|licen[cs]es) (?:granted|filed|pending|received)$"
    r"|^(?:\w+ ){0,2}\w+s (?:served|drilled|trained|hired|planted|treated|enrolled|flown|operated)$"
    r"|^(?:\w+ ){0,2}\w+s (?:handled|completed|dispatched|inspected|visited)$"
    r"|[a-z]*holders of record$"
    r"|\bfleet(?: size| count)$|\b(?:emissions|enroll?ment|attendance|footfall)$"
    r"|\b(?:franchised?|company.(?:owned|operated)|system(?:.?wide)?|housing|rental) units$)"
)
"""These count things, unless the label speaks of money too."""

_WHICH = r"^(?:(?:total|new|net|renewal|retail|office|commercial|residential|active) )*"
DEALS_COUNTED = re.compile(
    rf"{_WHICH}(?:(?:leases|agreements|deals|contracts) (?:signed|executed|renewed)"
    r"|lease (?:signings|renewals)|(?:claims|payments|invoices) (?:handled|opened)"
    r"|(?:\w+ ){0,2}(?:accounts|cards) (?:opened|in issue|in force)"
    r"|(?:(?!business|operating|reporting)\w+ ){0,2}unit sales"
    r"|revenue (?:carloads|passengers|(?:ton|tonne|passenger)[ -](?:miles|kilomet(?:er|re)s))"
    r"|(?:sales|investment|property|leasing|loan) (?:staff|people|officers|professionals"
    r"|representatives|agents|offices|outlets|visits|calls))(?: \([^()$]*\))?$"
)
"""These count things, though they hold a word for money."""
DEALS = re.compile(
    rf"{_WHICH}(?:leases|loans|properties|acquisitions|investments|funds|payments|claims|licen[cs]es)"
    r" (?:managed|serviced|processed|approved|completed|closed|made|sold|in (?:the )?portfolio)$"
)
"""As often a number of them as their value."""
MEASURED_IN = re.compile(
    rf"[(\[](?!per )(?:in )?(?:\w+ (?:of )?)?"
    rf"(?:{_IN_BULK}|{UNITS_OF_MEASURE}|homes|vehicles|stores)"
    r"(?: per \w+)?[)\]]"
    rf"|(?:,| in|\bin \w+ of) (?:{_IN_BULK}|units)$"
)
"""A label that gives its own unit: "Shipments (kmt)"."""
