"""CSV in, CSV out."""

import argparse
import csv
import sys

from .merge import merge
from .model import Contact

COLUMNS = ["name", "emails", "phones", "company"]


class FormatError(ValueError):
    """The input is not an address-book export."""


def _cell(text):
    return [part.strip() for part in (text or "").split(";") if part.strip()]


def read(stream):
    reader = csv.DictReader(stream)
    if "name" not in (reader.fieldnames or []):
        raise FormatError("missing column: name")
    return [
        Contact(
            name=(row["name"] or "").strip(),
            emails=_cell(row.get("emails")),
            phones=_cell(row.get("phones")),
            company=(row.get("company") or "").strip(),
        )
        for row in reader
    ]


def write(contacts, stream):
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(COLUMNS)
    for contact in contacts:
        emails, phones = ";".join(contact.emails), ";".join(contact.phones)
        writer.writerow([contact.name, emails, phones, contact.company])


def main(argv=None, out=None, err=None):
    out, err = out or sys.stdout, err or sys.stderr
    parser = argparse.ArgumentParser(prog="contact-merge")
    parser.add_argument("files", nargs="+")
    parser.add_argument("--sort", action="store_true", help="order the result by name")
    parser.add_argument("--reachable", action="store_true", help="leave out contacts with no email or phone")
    args = parser.parse_args(argv)
    contacts = []
    for name in args.files:
        try:
            with open(name, newline="", encoding="utf-8-sig") as stream:
                contacts += read(stream)
        except (OSError, FormatError) as error:
            print(f"{name}: {error}", file=err)
            return 1
    merged = merge(contacts)
    if args.reachable:
        merged = [contact for contact in merged if contact.keys()]
    if args.sort:
        merged.sort(key=lambda contact: contact.name.casefold())
    write(merged, out)
    print(f"{len(contacts)} rows, {len(merged)} contacts", file=err)
    return 0


if __name__ == "__main__":
    sys.exit(main())
