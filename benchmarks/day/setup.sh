#!/bin/sh
# Run once, from the root of a repository that has tree/ committed on main.
set -eu
git config user.name >/dev/null || git config user.name Dev
git config user.email >/dev/null || git config user.email dev@example.com
git init -q --bare -b main ../origin.git
git remote add origin ../origin.git
git push -q -u origin main
git branch release-0.3
mate=$(mktemp -d)
git clone -q ../origin.git "$mate"
(
cd "$mate"
git config user.name Priya
git config user.email priya@example.com
sed -i 's/999}/1199}/' till/shipping.py
sed -i 's/== 999/== 1199/' tests/test_shipping.py
git commit -qam "EU shipping goes up to 11.99"
git push -q origin main
git switch -qc priya/tax
printf 'def vat(cents, rate=20):\n    return (cents * rate + 50) // 100\n' > till/tax.py
printf 'from till.tax import vat\n\n\ndef test_vat():\n    assert vat(1000) == 200\n\n\ndef test_vat_rounds():\n    assert vat(13) == 3\n' > tests/test_tax.py
git add till/tax.py tests/test_tax.py
git commit -qm "Add VAT"
git push -q origin priya/tax
)
rm -rf "$mate"
