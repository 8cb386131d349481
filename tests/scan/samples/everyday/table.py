import csv
import json

rows = [{"name": f"item {n}", "price": n * 1.5} for n in range(10)]
with open("items.csv", "w", newline="") as file:
    writer = csv.DictWriter(file, fieldnames=["name", "price"])
    writer.writeheader()
    writer.writerows(rows)
with open("items.csv") as file:
    total = sum(float(row["price"]) for row in csv.DictReader(file))
print(json.dumps({"total": total}))
