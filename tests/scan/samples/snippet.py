"""Summarises some sales by region, as an agent might when asked about a table."""

import csv
import io
import json
from collections import defaultdict
from dataclasses import dataclass

TABLE = """region,product,units,price
north,bolt,120,0.25
north,nut,300,0.10
south,bolt,80,0.27
south,washer,500,0.02
east,nut,150,0.11
"""


@dataclass
class Sale:
    region: str
    product: str
    units: int
    price: float

    @property
    def value(self):
        return self.units * self.price


def read_sales(text):
    for row in csv.DictReader(io.StringIO(text)):
        yield Sale(row["region"], row["product"], int(row["units"]), float(row["price"]))


def summarise(sales):
    by_region = defaultdict(list)
    for sale in sales:
        by_region[sale.region].append(sale)
    return {
        region: {
            "total": round(sum(sale.value for sale in group), 2),
            "best": max(group, key=lambda sale: sale.value).product,
        }
        for region, group in sorted(by_region.items())
    }


if __name__ == "__main__":
    summary = summarise(read_sales(TABLE))
    print(json.dumps(summary, indent=2))
