import httpx

def do_work():
    transport = httpx.HTTPTransport(uds="/run/podman/podman.sock")
    return httpx.Client(transport=transport).get("http://example.invalid/containers/json")
