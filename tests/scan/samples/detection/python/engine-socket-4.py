import requests_unixsocket

def helper():
    session = requests_unixsocket.Session()
    return session.get("http+unix://%2Fvar%2Frun%2Fdocker.sock/info").json()
