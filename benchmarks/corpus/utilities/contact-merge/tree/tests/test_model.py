import unittest

from contactmerge.model import Contact, normal_email, normal_phone


class EmailTest(unittest.TestCase):
    def test_case_and_space(self):
        self.assertEqual(normal_email(" Desk@Example.COM "), "desk@example.com")

    def test_plus_tag(self):
        self.assertEqual(normal_email("desk+news@example.com"), "desk@example.com")

    def test_not_an_address(self):
        self.assertIsNone(normal_email("n/a"))


class PhoneTest(unittest.TestCase):
    def test_punctuation(self):
        self.assertEqual(normal_phone("(202) 555-0101"), "2025550101")

    def test_country_code(self):
        self.assertEqual(normal_phone("+1 202 555 0101"), "2025550101")

    def test_extension_only(self):
        self.assertIsNone(normal_phone("x204"))


class KeysTest(unittest.TestCase):
    def test_junk_is_no_key(self):
        self.assertEqual(Contact("Desk", ["n/a"], ["0"]).keys(), set())
