import unittest

from main import double


class Double(unittest.TestCase):
    def test_five(self):
        self.assertEqual(double(5), 10)
