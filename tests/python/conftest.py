"""Prints TAP, as the other suites do, and has the fixtures that every file uses."""

import itertools
import os
import sys

import maisbx
import pytest

numbers = itertools.count(1)
reports = []


def tell(text):
    print(text, file=sys.__stdout__, flush=True)


def tell_why(report):
    for text in report.longreprtext, report.capstdout, report.capstderr:
        for line in text.splitlines():
            tell(f"# {line}")


def pytest_sessionstart():
    if not os.environ.get("MAISBX_TEST_HOST"):
        pytest.exit("these tests make containers: start them with tests/python/run")


def pytest_collectreport(report):
    if report.failed:
        tell_why(report)


def pytest_collection_finish(session):
    tell(f"1..{len(session.items)}")


def pytest_runtest_logreport(report):
    reports.append(report)


def pytest_runtest_logfinish(nodeid):
    line = f"ok {next(numbers)} {nodeid}"
    if failed := [report for report in reports if report.failed]:
        tell(f"not {line}")
        tell_why(failed[0])
    elif skipped := [report for report in reports if report.skipped]:
        tell(f"{line} # skip {skipped[0].longrepr[2].removeprefix('Skipped: ')}")
    else:
        tell(f"{line} # {sum(report.duration for report in reports):.1f} s")
    reports.clear()


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture
def box():
    with maisbx.Session() as session:
        yield session


@pytest.fixture
def project(tmp_path):
    directory = tmp_path / "project"
    directory.mkdir()
    (directory / "a.txt").write_text("one\n")
    return directory
