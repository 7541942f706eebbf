import pytest
from support.project import CHECK

from truegreen.runners import junit

REPORT = """<?xml version="1.0" encoding="UTF-16"?>
<testsuite name="shop.ChargeTest">
  <testcase classname="shop.ChargeTest$Large" name="discount(int)[2]">
    <failure message="expected: 9000 but was: 10000" type="AssertionFailedError">at x(ChargeTest.java:7)</failure>
  </testcase>
  <testcase classname="shop.ChargeTest" name="small"/>
  <testcase classname="shop.ChargeTest" name="later"><skipped/></testcase>
</testsuite>
"""
SOURCE = "core/src/test/java/shop/ChargeTest.java"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_fresh_surefire_report_is_read_and_a_stale_one_is_not(project, check, encoding):
    folder = "core/target/surefire-reports"
    project.write({"pom.xml": "", SOURCE: "", "made": REPORT.encode(encoding), f"{folder}/TEST-old.xml": REPORT})
    run = check(f"cp made {folder}/TEST-new.xml")
    assert [(case.path, case.name, case.row, case.outcome, case.where) for case in run.cases.values()] == [
        (SOURCE, ("ChargeTest", "Large", "discount"), "2", "failed", f"{SOURCE}:7"),
        (SOURCE, ("ChargeTest", "small"), "", "passed", ""),
        (SOURCE, ("ChargeTest", "later"), "", "skipped", ""),
    ]
    assert run.failures[0].message == "expected: 9000 but was: 10000"
    assert not run.green


@pytest.mark.parametrize("text", ["<testsuite", "<html/>", '<!DOCTYPE a [<!ENTITY b "c">]><testsuite/>', REPORT * 9])
def test_an_unreadable_report_is_listed_and_not_green(project, check, monkeypatch, text):
    monkeypatch.setattr(junit, "SIZE_LIMIT", 1000)
    project.write({"made": text})
    run = check("cp made out.xml", junit=["*.xml"])
    assert "out.xml was not read" in run.not_checked[0]
    assert not run.green


def test_a_promised_report_must_be_written(check):
    assert "reported no tests" in check("true", junit=["out.xml"]).steps[0].fault


def test_a_runner_that_reports_for_itself_is_not_counted_twice(billing, check):
    run = check(f"{CHECK} --junitxml=junit.xml")
    assert [case.runner for case in run.cases.values()] == ["pytest", "pytest"]
