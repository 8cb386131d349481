import grpc

def stage():
    return grpc.insecure_channel("unix:///run/containerd/containerd.sock")
