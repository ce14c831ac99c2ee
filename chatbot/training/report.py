"""Result tables."""

Table = dict[str, dict[str, float]]  # row -> column -> figure


def markdown(table: Table) -> str:
    columns = list(dict.fromkeys(column for row in table.values() for column in row))
    body = [
        [name, *(f"{row[column]:.4g}" if column in row else "" for column in columns)] for name, row in table.items()
    ]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [["", *columns], ["---"] * (len(columns) + 1), *body])
