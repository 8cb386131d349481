"""Runs a package, module or class of CPython's tests and writes each test's outcome as JSON.

usage: record.py REPORT MODULE [DIRECTORY...]     the directories hold more of the package `test`

CPython's own --junit-xml report breaks on a class whose set-up fails.
"""

import importlib
import json
import pkgutil
import sys
import unittest

import test.support


class Recorder(unittest.TestResult):
    def __init__(self):
        super().__init__()
        self.started = []

    def startTest(self, case):
        super().startTest(case)
        self.started.append(case.id())

    def outcomes(self):
        outcomes = dict.fromkeys(self.started, ("passed", ""))
        for outcome, cases in (("skipped", self.skipped), ("failed", self.failures + self.errors)):
            for case, said in cases:
                # A subtest counts for its test.
                outcomes[getattr(case, "test_case", case).id()] = (outcome, said)
        return outcomes


def load(name):
    """A package is walked here, since its own discovery looks only in the standard library."""
    if name.rpartition(".")[2][0].isupper():
        return unittest.defaultTestLoader.loadTestsFromName(name)
    module = importlib.import_module(name)
    if not hasattr(module, "__path__"):
        return unittest.defaultTestLoader.loadTestsFromModule(module)
    suite = unittest.TestSuite()
    for found in pkgutil.iter_modules(module.__path__):
        if found.name.startswith("test_") and "windows" not in found.name:
            suite.addTest(load(f"{name}.{found.name}"))
    return suite


report, module, *directories = sys.argv[1:]
test.__path__ += directories
# With no resources, the tests leave the network alone.
test.support.use_resources = []
test.support.verbose = 0
outcomes = load(f"test.{module}").run(Recorder()).outcomes()
with open(report, "w") as file:
    json.dump(outcomes, file)
