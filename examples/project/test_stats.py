"""One of these fails, for coding_agent.py to fix."""

import unittest

from stats import median


class Median(unittest.TestCase):
    def test_odd_count(self) -> None:
        self.assertEqual(median([5, 1, 3]), 3)

    def test_even_count(self) -> None:
        self.assertEqual(median([4, 1, 3, 2]), 2.5)
