<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" version="3.0.2" name="shop.ChargeTest$Large" time="0.095" tests="1" errors="0" skipped="0" failures="1">
  <properties>
  </properties>
  <testcase name="rows(int)[1]" classname="shop.ChargeTest" time="0.332"/>
  <testcase name="rows(int)[2]" classname="shop.ChargeTest" time="0.105">
    <failure message="expected: &lt;1&gt; but was: &lt;2&gt;" type="org.opentest4j.AssertionFailedError"><![CDATA[org.opentest4j.AssertionFailedError: expected: <1> but was: <2>
	at shop.ChargeTest.rows(ChargeTest.java:13)
]]></failure>
  </testcase>
  <testcase name="flaky" classname="shop.ChargeTest" time="0.025">
    <failure message="expected: &lt;true&gt; but was: &lt;false&gt;" type="org.opentest4j.AssertionFailedError"><![CDATA[org.opentest4j.AssertionFailedError: expected: <true> but was: <false>
	at shop.ChargeTest.flaky(ChargeTest.java:11)
]]></failure>
  </testcase>
  <testcase name="größe" classname="shop.ChargeTest" time="0.042">
    <failure message="expected: &lt;9 €&gt; but was: &lt;10 €&amp;#27;[0m&gt;" type="org.opentest4j.AssertionFailedError"><![CDATA[org.opentest4j.AssertionFailedError: expected: <9 €> but was: <10 €&amp#27;[0m>
	at shop.ChargeTest.größe(ChargeTest.java:9)
]]></failure>
  </testcase>
  <testcase name="later" classname="shop.ChargeTest" time="0.0">
    <skipped message="later"/>
  </testcase>
  <testcase name="small" classname="shop.ChargeTest" time="0.061"/>
  <testcase name="crashes" classname="shop.ChargeTest" time="0.002">
    <error type="java.lang.IllegalStateException"><![CDATA[java.lang.IllegalStateException
	at shop.ChargeTest.crashes(ChargeTest.java:10)
]]></error>
  </testcase>
  <testcase name="discount" classname="shop.ChargeTest$Large" time="0.03">
    <failure message="expected: &lt;9000&gt; but was: &lt;10000&gt;" type="org.opentest4j.AssertionFailedError"><![CDATA[org.opentest4j.AssertionFailedError: expected: <9000> but was: <10000>
	at shop.ChargeTest$Large.discount(ChargeTest.java:14)
]]></failure>
    <rerunFailure message="expected: &lt;9000&gt; but was: &lt;10000&gt;" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: expected: <9000> but was: <10000>
	at shop.ChargeTest$Large.discount(ChargeTest.java:14)
]]></stackTrace>
    </rerunFailure>
  </testcase>
</testsuite>