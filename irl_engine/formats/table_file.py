"""Tables of results as CSV, with every digit, and as LaTeX, rounded for print."""

from irl_engine.formats.files import PathLike, checked_extension, write_atomically
from irl_engine.formats.tables import format_rows, inert
from irl_engine.support.table import Table

_ESCAPES = {ord(each): "\\" + each for each in "&%$#_{}"} | str.maketrans(
    {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a row, these would be taken as part of the line break before it.
        "[": "{[}",
        "*": "{*}",
        "λ": r"$\lambda$",
    }
)


def table_extension(path: PathLike) -> str:
    return checked_extension(path, "a table", (".csv", ".tex"))


def save_table(table: Table, path: PathLike) -> None:
    """Write ``table`` to a .csv file, or to a .tex file as a ``tabular`` that needs booktabs."""
    write_atomically(path, _csv(table) if table_extension(path) == ".csv" else _latex(table))


def _csv(table: Table) -> str:
    return format_rows(
        [inert(each) if isinstance(each, str) else each for each in row]
        for row in (table.header, *table.rows)
    )


def _latex(table: Table) -> str:
    columns = zip(*table.rows, strict=True)
    sides = "".join("l" if any(isinstance(each, str) for each in own) else "r" for own in columns)
    header, *body = (
        " & ".join(_entry(each, (line, n) in table.best) for n, each in enumerate(row)) + r" \\"
        for line, row in enumerate((table.header, *table.rows), -1)
    )
    head = [r"% Needs \usepackage{booktabs}", rf"\begin{{tabular}}{{{sides}}}", r"\toprule"]
    return "\n".join([*head, header, r"\midrule", *body, r"\bottomrule", r"\end{tabular}", ""])


def _entry(value: str | int | float | None, best: bool) -> str:
    if value is None:
        return "--"
    if isinstance(value, str):
        return " ".join(value.split()).translate(_ESCAPES)
    digits = f"{value:.3f}" if isinstance(value, float) else str(value)
    return rf"$\mathbf{{{digits}}}$" if best else f"${digits}$"
