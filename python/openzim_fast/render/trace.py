"""A call's trace, for a person."""

from collections.abc import Sequence

from openzim_fast.render import fence
from openzim_fast.results import Row, Stage

_MOST_ROWS = 25


def _value(value: object) -> str:
    return f"{value:.2f}" if isinstance(value, float) else str(value)


def _row(row: Row) -> str:
    """The first value says what the row is about, and needs no name."""
    (_, subject), *details = row.items()
    return f"  {_value(subject)}  " + " ".join(
        f"{name}={_value(value)}" for name, value in details if value is not None
    )


def render(stages: Sequence[Stage]) -> str:
    lines = []
    for stage in stages:
        lines.append(f"{stage.name} ({stage.milliseconds:.2f} ms)" if stage.milliseconds else stage.name)
        lines += map(_row, stage.rows[:_MOST_ROWS])
        if len(stage.rows) > _MOST_ROWS:
            lines.append(f"  … and {len(stage.rows) - _MOST_ROWS} more")
    return fence.inert("\n".join(lines))
