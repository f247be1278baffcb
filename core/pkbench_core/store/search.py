"""Finds jobs by what people remember of them: the start of an id, or a part of a label."""

from sqlalchemy import ColumnElement, SQLColumnExpression, func, select

from pkbench_core.store.tables import GateJobRow, LabelRow


def matching(job_id: SQLColumnExpression[str], text: str) -> list[ColumnElement[bool]]:
    """One filter for each word. Commas are dropped, so that labels can be pasted as the pages show them."""
    return [_has(job_id, word) for word in (each.strip(",") for each in text.split()) if word]


def _has(job_id: SQLColumnExpression[str], word: str) -> ColumnElement[bool]:
    labelled = select(LabelRow.job_id)
    name, is_pair, value = word.partition("=")
    named = func.lower(LabelRow.name) == func.lower(name)
    within = LabelRow.value.icontains(word, autoescape=True)
    if is_pair:
        return job_id.in_(labelled.where(within | (named & LabelRow.value.istartswith(value, autoescape=True))))
    gated = select(GateJobRow.job_id).where(GateJobRow.gate_id.istartswith(word, autoescape=True))
    return job_id.istartswith(word, autoescape=True) | job_id.in_(gated) | job_id.in_(labelled.where(within | named))
