"""The rows that peers_test.go writes and expects, and how to compare a peer's with them."""
import datetime as dt
from decimal import Decimal

COUNT = 12000
DAYS = [dt.date(1, 1, 1), dt.date(1500, 6, 15), dt.date(1969, 12, 31), dt.date(2024, 2, 29), dt.date(9999, 12, 31)]


def row(i: int) -> dict:
    day = DAYS[i % 5]
    return {
        "id": i * i - 1000 if i % 97 else -2**63 + i, "small": i % 256 - 128, "flag": i % 3 == 0,
        "share": None if i % 4 == 0 else i / 8, "name": f'é"{i},\\x', "kind": ["tea", "", "jam"][i % 3],
        "price": Decimal(i * 37 - 500).scaleb(-2), "wide": Decimal(f"{'-' * (i % 2)}9999999999999999999999.{i:016}"),
        "day": day, "at": dt.datetime(day.year, day.month, day.day, 12, 0, i % 60, i * 1000 % 1000000 + i % 7),
        "blob": bytes([i % 256, 255]), "grid": [[i, None], [], [-i]][:i % 4],
        "stock": {f"k{j}": None if j == 1 else {"n": i + j} for j in range(i % 3)},
    }


def plain(value):
    if isinstance(value, dt.datetime) and value.tzinfo:
        return value.astimezone(dt.timezone.utc).replace(tzinfo=None)
    return bytes(value) if isinstance(value, bytearray) else value


def check(reader: str, rows: list[dict]) -> None:
    assert len(rows) == COUNT, (reader, len(rows))
    for i, got in enumerate(rows):
        got = {key: dict(value) if key == "stock" else plain(value) for key, value in got.items()}
        want = {key: value for key, value in row(i).items() if key in got}
        assert len(got) >= 10 and got == want, (reader, got, want)
