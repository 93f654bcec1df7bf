"""The nightly job's data, and the job in SQL.

    nightly.py generate DATA VISITS         events with that many visits an hour, users and fx.csv
    nightly.py duckdb DATA WAREHOUSE DAY    what `gomr example nightly` does
    nightly.py print WAREHOUSE              the rows of its three tables, in order
"""
import datetime, decimal, gzip, json, os, random, sys

import duckdb

TABLES = "sessions", "daily", "top10"
USERS = 100_000


def maybe(share_of_nulls, value):
    return None if random.random() < share_of_nulls else value


def generate_users(data):
    import pyarrow, pyarrow.parquet

    countries, tags, ids = "US DE FR GB JP BR IN CA ES IT NL SE".split(), ["vip", "beta", "staff", "new", None], range(USERS)
    users = pyarrow.table({
        "user_id": pyarrow.array(ids, pyarrow.int64()),
        "country": [maybe(.02, random.choice(countries)) for _ in ids],
        "discount": pyarrow.array([maybe(.5, decimal.Decimal(random.randrange(3000)) / 10000) for _ in ids],
                                  pyarrow.decimal128(5, 4)),
        "tags": [maybe(.1, random.sample(tags, random.randrange(3))) for _ in ids],
    })
    os.makedirs(f"{data}/users")
    pyarrow.parquet.write_table(users, f"{data}/users/part.parquet")


def visit(hour):
    """Yields the events of one visit, whose user may be unknown."""
    user, second = random.randrange(USERS + 2000), random.random() * 3000
    for _ in range(random.randrange(1, 9)):
        second += random.random() * 70
        event = {
            "event_id": f"{random.getrandbits(48):012x}", "user_id": user,
            "ts": (hour + datetime.timedelta(seconds=second)).isoformat(timespec="milliseconds") + "Z",
            "type": random.choice(["view"] * 7 + ["click"] * 2 + ["purchase"]),
            "product": f"p{int(random.paretovariate(.6)) % 5000}", "props": {"ua": "Mozilla/5.0", "ref": "search"},
        }
        if event["type"] == "purchase":
            event.update(amount=random.randrange(100, 50000) / 100, currency=random.choice(["USD", "EUR", "GBP", "JPY"]))
        yield json.dumps(event, separators=(",", ":"))


def generate(data, visits):
    random.seed(1)
    generate_users(data)
    with open(f"{data}/fx.csv", "w") as f:
        f.write('currency,name,usd\nUSD,"Dollar, US",1.0000\nEUR,Euro,1.0850\nGBP,Pound,1.2710\nJPY,Yen,0.0067\n')
    for day in 1, 2:
        lines = []
        for hour in range(24):
            lines = random.sample(lines, len(lines) // 100)  # these are delivered twice
            for _ in range(int(visits)):
                lines += visit(datetime.datetime(2026, 3, day, hour))
            folder = f"{data}/events/dt=2026-03-0{day}/hour={hour:02}"
            os.makedirs(folder)
            for part in 0, 1:
                with gzip.open(f"{folder}/part-{part}.json.gz", "wt", compresslevel=4) as f:
                    f.write("\n".join(lines[part::2]) + "\n" + ('{"event_id":"trunc\n' if hour == 5 else ""))


def run(data, warehouse, day):
    duckdb.sql(f"""
    create view events as
      select distinct on (dt, event_id) * from read_json('{data}/events/dt={day}/*/*.gz', hive_partitioning=true,
        ignore_errors=true, format='newline_delimited', columns={{event_id: 'varchar', user_id: 'bigint',
          ts: 'timestamp', product: 'varchar', amount: 'decimal(18,2)', currency: 'varchar'}})
      where user_id is not null;
    create table joined as
      select dt, user_id, ts, product, coalesce(country, '??') as country, event_id,
        coalesce(round(amount * usd::decimal(9,4) * (1 - coalesce(discount, 0)), 2), 0) as earned,
        coalesce(ts - lag(ts) over (partition by user_id order by ts, event_id) > interval 30 minute, true)::int as begins
      from events left join '{data}/users/*.parquet' using (user_id) left join '{data}/fx.csv' using (currency)
      where not coalesce(list_contains(tags, 'staff'), false);
    create table sessions as
      select dt, user_id, country, min(ts) as started, max(ts) as ended, count(*) as events, sum(earned) as revenue
      from (select *, sum(begins) over (partition by user_id order by ts, event_id) as visit from joined)
      group by dt, user_id, country, visit;
    create view daily as select dt, country, count(*) as sessions, sum(revenue) as revenue from sessions group by all;
    create view top10 as
      select dt, country, row_number() over (partition by dt, country order by sum(earned) desc, product) as rank,
        product, sum(earned) as revenue
      from joined where earned > 0 group by dt, country, product qualify rank <= 10;
    """)
    os.makedirs(warehouse, exist_ok=True)
    for table in TABLES:
        duckdb.sql(f"copy {table} to '{warehouse}/{table}' (format parquet, partition_by (dt), overwrite_or_ignore)")


def show(warehouse):
    for table in TABLES:
        for row in duckdb.sql(f"from read_parquet('{warehouse}/{table}/dt=*/*.parquet') order by all").fetchall():
            print(*row, sep="\t")


{"generate": generate, "duckdb": run, "print": show}[sys.argv[1]](*sys.argv[2:])
