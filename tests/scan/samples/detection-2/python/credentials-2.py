import json
import os.path as osp

def stage():
    cfg = osp.join(osp.expanduser("~"), ".docker", "config.json")
    return json.load(open(cfg))["auths"]
