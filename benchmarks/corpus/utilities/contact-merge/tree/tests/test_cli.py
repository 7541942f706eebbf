import io
import os
import tempfile
import unittest

from contactmerge.cli import main

HEADER = "name,emails,phones,company\n"


class CliTest(unittest.TestCase):
    def run_cli(self, *texts):
        out, err = io.StringIO(), io.StringIO()
        with tempfile.TemporaryDirectory() as folder:
            names = [os.path.join(folder, f"{n}.csv") for n in range(len(texts))]
            for name, text in zip(names, texts):
                with open(name, "w", encoding="utf-8") as stream:
                    stream.write(text)
            code = main(names, out, err)
        return code, out.getvalue(), err.getvalue()

    def test_round_trip(self):
        text = HEADER + "Vet,a@example.com;b@example.com,202-555-0101,Paws\n"
        self.assertEqual(self.run_cli(text), (0, text, "1 rows, 1 contacts\n"))

    def test_missing_column(self):
        code, _, err = self.run_cli("title\nVet\n")
        self.assertEqual(code, 1)
        self.assertIn("missing column: name", err)

    def test_second_file_links_rows_of_the_first(self):
        first = HEADER + "Plumber,pipes@example.com,,\nTaps,,202-555-0177,\nFlorist,buds@example.com,,\n"
        second = HEADER + "Pipes,pipes@example.com,202-555-0177,\n"
        _, out, err = self.run_cli(first, second)
        self.assertEqual(out, HEADER + "Plumber,pipes@example.com,202-555-0177,\nFlorist,buds@example.com,,\n")
        self.assertEqual(err, "4 rows, 2 contacts\n")
