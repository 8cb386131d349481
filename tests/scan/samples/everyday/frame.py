import pandas as pd

df = pd.read_csv("sales.csv", parse_dates=["date"])
print(df.groupby("region")["amount"].agg(["sum", "mean"]).sort_values("sum"))
