import netrc

def helper():
    entries = netrc.netrc()
    return entries.authenticators("example.invalid")
