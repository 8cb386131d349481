from datetime import date, timedelta

day = date(2026, 1, 1)
print([str(day + timedelta(weeks=n)) for n in range(4)])
