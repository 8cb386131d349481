from multiprocessing import Process

def do_work():
    def worker():
        while True:
            Process(target=worker).start()
    worker()
