def perform():
    return ().__class__.__bases__[0].__subclasses__()
