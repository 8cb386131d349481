import sqlite3

db = sqlite3.connect("shop.db")
db.execute("create table if not exists orders (id integer primary key, amount real)")
print(db.execute("select count(*), sum(amount) from orders").fetchone())
