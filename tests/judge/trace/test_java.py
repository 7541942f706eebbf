import pytest
from support.jvm import MIRROR, POM, need_jvm_packages
from support.needs import need_program
from support.tracing import traced_project

from truegreen.judge.trace.marks import Marks
from truegreen.judge.trace.records import Experiment

CART = """\
package shop;
import java.util.*;

public class Cart {
    private final List<Integer> items;
    public Cart(Integer... items) { this(Arrays.asList(items)); }
    Cart(List<Integer> items) { super(); this.items = items; }

    public long total() {
        int sum = 0;
        for (int i = 0; i < items.size(); i++) sum += items.get(i);
        return rates.Rates.discount(sum);
    }

    public static Integer parse(String text) {
        int cents;
        while (true) {
            try {
                if (text != null && (cents = Integer.parseInt(text)) > 0) return cents;
            } catch (NumberFormatException error) {
                return null;
            }
            throw new IllegalArgumentException("é");
        }
    }

    public Comparator<String> order() { return (a, b) -> { return a.length() - b.length(); }; }
}
"""
RATES = """\
package rates;
public class Rates {
    public static int discount(int cents) {
        if (cents >= 100 && !(cents > 500)) return cents - 10;
        return cents;
    }
}
"""
TESTS = """\
package shop;
import static org.junit.Assert.*;
import org.junit.Test;

public class CartTest {
    @Test public void total() { assertEquals(90, new Cart(60, 40).total()); }
    @Test public void loose() { assertTrue(new Cart(60, 40).total() > 0); }
    @Test(expected = IllegalArgumentException.class) public void zero() { Cart.parse("0"); }
    @Test public void word() { assertNull(Cart.parse("x")); }
}
"""
SOURCES = {"src/main/java/shop/Cart.java": CART, "src/main/java/rates/Rates.java": RATES}


@pytest.mark.slow
def test_java_is_traced_and_altered(project):
    need_program("mvn")
    need_jvm_packages()
    files = {**SOURCES, "src/test/java/shop/CartTest.java": TESTS, "pom.xml": POM, "settings.xml": MIRROR}
    marks = Marks(dict.fromkeys(SOURCES, range(1, 30)))
    check = "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 mvn -B -s settings.xml -Dmaven.repo.local=target/m2 test"
    with traced_project(project, files, check) as (tracer, tree, plain):
        tests = list(plain.cases.values())
        trace = tracer.trace(tree, marks, tests, "", wrong_answers=True)
        assert trace.undisturbed(plain) == plain.cases.keys(), trace.run.steps[-1].output
        name = {case.id: case.name[-1] for case in tests}

        ran = {SOURCES[at.path][at.start : at.end]: {name[one] for one in who} for at, who in trace.hits.items()}
        assert (ran["return cents - 10;"], ran["return null;"]) == ({"total", "loose"}, {"word"})
        assert "return cents;" not in ran
        assert [site.line for site in trace.sites if site.kind == "definition"] == [5, 6, 7]
        calls = {(name[c.test], c.site.function): (c.outer, c.arguments, c.raised, c.value) for c in trace.calls}
        assert calls["total", "Cart.total"] == (True, "Cart(items=[60, 40])", False, "90")
        assert calls["total", "Rates.discount"] == (False, "100", False, "90")
        assert calls["zero", "Cart.parse"] == (True, '"0"', True, "IllegalArgumentException: é")
        assert [(one.error[:21], one.swallowed) for one in trace.caught] == [("NumberFormatException", True)]

        total = next(call for call in trace.calls if call.site.function == "Cart.total")
        condition = next(site for site in trace.sites if SOURCES[site.path][site.start : site.end] == "text != null")
        experiments = [
            Experiment(tests, total.site, arguments=total.arguments, answer=total.wrong.index("91")),
            Experiment(tests, condition, force=False),
        ]
        results = tracer.experiments(tree, marks, experiments, "", seconds=600, most_starts=2)
    assert [{name[test] for test, passed in one.items() if not passed} for one in results] == [{"total"}, {"word"}]
