"""What a program's result is measured in, and which programs make no sense."""

from tieout.program.execute import ProgramError
from tieout.program.language import Call, Constant, Expression, Figure, Program, Row, flatten, nest
from tieout.text.measures import Unit

_RESCALINGS = {1e3, 1e6, 1e9}
DAY_COUNTS = {90, 91, 92, 180, 181, 182, 183, 184, 270, 273, 274, 360, 364, 365, 366}
_QUOTIENTS: dict[tuple[Unit | None, Unit | None], Unit] = {
    ("money", "count"): "money",
    ("money", "days"): "money",
    ("money", "per_share"): "count",
    ("money", "fraction"): "money",
    ("money", "ratio"): "money",
}


def without_rescaling(program: Program) -> Program:
    """Drop the steps that only restate a result in thousands, millions or percent.

    Benchmark programs work on printed digits and need those steps. On full values they would
    apply a scale twice.
    """

    def visit(part: Expression) -> Expression:
        if not isinstance(part, Call):
            return part
        operands = tuple(visit(operand) for operand in part.operands)
        if part.operator == "multiply" and isinstance(operands[0], Constant):
            operands = operands[::-1]
        if part.operator in ("multiply", "divide") and isinstance(operands[1], Constant):
            factor = operands[1].value
            if factor in _RESCALINGS or (factor == 100 and _unit(operands[0]) == "fraction"):
                return operands[0]
        return Call(part.operator, operands)

    return flatten(visit(nest(program)))


def unit_of(program: Program) -> Unit | None:
    """The result's unit. A quotient of like things is a fraction; a yes or no has none.

    Raises ProgramError where unlike things are added or compared.
    """
    if len({fact.currency for fact in program.facts if fact.currency}) > 1:
        raise ProgramError("its operands are in different currencies")
    return _unit(nest(program))


def _unit(part: Expression) -> Unit | None:
    if isinstance(part, Constant):
        return None
    if isinstance(part, Figure):
        return part.fact.unit
    if isinstance(part, Row):
        return _common([fact.unit for fact in part.facts])
    units = [_unit(operand) for operand in part.operands]
    if part.operator == "multiply":
        return _product(part, units)
    if part.operator == "divide":
        if isinstance(part.operands[1], Constant):
            return units[0]
        if isinstance(part.operands[0], Constant) and part.operands[0].value in DAY_COUNTS:
            return "days"
        return _QUOTIENTS.get((units[0], units[1]), "fraction")
    if part.operator == "exp":
        return "fraction"
    common = _common(units)
    return None if part.operator == "greater" else common


def _product(part: Call, units: list[Unit | None]) -> Unit | None:
    constants = {each.value for each in part.operands if isinstance(each, Constant)}
    if "fraction" in units and constants & DAY_COUNTS:
        return "days"
    if set(units) == {"per_share", "count"}:
        return "money"
    amounts = [unit for unit in units if unit not in (None, "fraction", "ratio")]
    return amounts[0] if amounts else units[0] or units[1]


def _common(units: list[Unit | None]) -> Unit | None:
    known = [unit for unit in dict.fromkeys(units) if unit]
    if len(known) > 1 and set(known) != {"fraction", "ratio"}:
        raise ProgramError(f"it combines {' with '.join(known).replace('_', ' ')} figures")
    return known[0] if known else None
