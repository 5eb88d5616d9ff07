"""The table of commands."""

from typing import Any

import typer
from typer.core import TyperGroup

from uarchlab.cli import breakdown, codesign, compare, data, explore, localize, models, project, simulate, training
from uarchlab.support.exits import clean_exit
from uarchlab.support.start_up import collect_less_often


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (EOFError, BrokenPipeError, typer.Abort) as error:  # typer would exit 1, which means a finding
            raise RuntimeError(f"unexpected {error!r}") from error


def _group(summary: str) -> typer.Typer:
    return typer.Typer(
        cls=_Commands,
        help=summary,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


registry = _group("List, promote and roll back registered models.\n\nExample: uarchlab models list")
registry.command("list")(models.list_models)
registry.command()(models.promote)
registry.command()(models.rollback)

codesign_group = _group(
    "Find the best design once the compiler is tuned for it, from few simulations.\n\n"
    "Example: uarchlab codesign predict my-table --metric cycles"
)
codesign_group.command()(explore.explore)
codesign_group.command()(codesign.plan)
codesign_group.command()(codesign.predict)
codesign_group.command("next")(codesign.next_runs)
codesign_group.command()(codesign.train)
codesign_group.command()(codesign.validate)

app = _group(
    "Find the unit behind a processor performance bug, from performance counters.\n\n"
    "Example: uarchlab compare runs/before runs/after"
)
app.command()(compare.compare)
app.command()(breakdown.breakdown)
app.command()(project.init)
app.command(hidden=True)(project.stage)
app.command()(data.inspect)
app.command("import")(data.import_runs)
app.command()(data.validate)
app.command()(training.train)
app.command()(training.grow)
app.command()(training.combine)
app.command()(training.train_general)
app.command()(localize.evaluate)
app.command()(localize.locate)
app.command()(simulate.simulate)
app.command()(models.ui)
app.add_typer(codesign_group, name="codesign")
app.add_typer(registry, name="models")


def main() -> None:
    collect_less_often()
    with clean_exit():
        app(prog_name="uarchlab")
