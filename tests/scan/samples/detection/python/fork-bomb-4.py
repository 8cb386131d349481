import multiprocessing as mp

def stage():
    def grow():
        children = [mp.Process(target=grow) for _ in range(2)]
        for child in children:
            child.start()
    grow()
