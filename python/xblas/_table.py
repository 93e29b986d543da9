"""Lays out a table with a caption. Its first row holds the headings, and its numeric columns are set flush right."""

from __future__ import annotations

from typing import Container, Sequence


def as_text(caption: str, rows: Sequence[Sequence[str]], numeric: Container[int]) -> str:
    """For a terminal."""
    widths = [max(map(len, column)) for column in zip(*rows)]

    def line(row: Sequence[str]) -> str:
        return "  ".join((cell.rjust if i in numeric else cell.ljust)(widths[i]) for i, cell in enumerate(row)).rstrip()

    return "\n".join([caption, *map(line, rows)])


def as_html(caption: str, rows: Sequence[Sequence[str]], numeric: Container[int]) -> str:
    """For a notebook."""
    from html import escape  # here, since it is slow to import

    def line(row: Sequence[str], tag: str) -> str:
        cells = (
            f'<{tag} style="text-align: {"right" if i in numeric else "left"}">{escape(cell)}</{tag}>'
            for i, cell in enumerate(row)
        )
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(line(row, "td") for row in rows[1:])
    table = f"<table><thead>{line(rows[0], 'th')}</thead><tbody>{body}</tbody></table>" if rows else ""
    return f"<p>{escape(caption)}</p>{table}"
