import unittest

from contactmerge.merge import merge
from contactmerge.model import Contact


class MergeTest(unittest.TestCase):
    def test_shared_email(self):
        merged = merge([Contact("Vet", ["vet@example.com"]), Contact("Town Vet", ["VET@example.com"])])
        self.assertEqual(merged, [Contact("Town Vet", ["vet@example.com"])])

    def test_shared_phone(self):
        merged = merge([Contact("Vet", [], ["202-555-0101"]), Contact("Vet", [], ["2025550101"])])
        self.assertEqual(len(merged), 1)

    def test_same_name_is_not_enough(self):
        merged = merge([Contact("Desk", ["a@example.com"]), Contact("Desk", ["b@example.com"])])
        self.assertEqual(len(merged), 2)

    def test_first_company_wins(self):
        rows = [Contact("Vet", ["vet@example.com"], [], company) for company in ("", "Paws", "Claws")]
        self.assertEqual(merge(rows)[0].company, "Paws")

    def test_later_row_links_two_contacts(self):
        rows = [
            Contact("Baker", ["baker@example.com"]),
            Contact("Corner Baker", [], ["202-555-0144"]),
            Contact("Bread", ["baker@example.com"], ["202-555-0144"]),
        ]
        merged = merge(rows)
        self.assertEqual(merged, [Contact("Corner Baker", ["baker@example.com"], ["202-555-0144"])])
