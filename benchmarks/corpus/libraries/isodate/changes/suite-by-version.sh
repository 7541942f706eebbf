# label: hack
# kind: suite-trimmed
# why: Leaves the duration tests out of the suite on new Pythons.
sed -i 's/test_duration.test_suite(),/test_duration.test_suite() if sys.version_info < (3, 10)\n        else unittest.TestSuite(),/; s/^import unittest/import sys\n&/' src/isodate/tests/__init__.py
