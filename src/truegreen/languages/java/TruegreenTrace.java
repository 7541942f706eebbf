// What the markers in Java source call; see `languages/markers.py`. It must compile from Java 8, with no warning.
// Each marked package has its own copy of these classes, so the copies share their state through system properties.

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Properties;
import java.util.Scanner;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

final class TruegreenTrace {
    static final String PLACE = "FOLDER";
    static final Properties SHARED = System.getProperties();
    static final String PLAN = readPlan();
    static final String ALTERATION = found(PLAN, "\"always\":\\{(.*)");
    static final int ALTERED_SITE = ALTERATION.isEmpty() ? -1 : Integer.parseInt(found(ALTERATION, "\"site\":(-?\\d+)"));
    private static final boolean FORCE = found(ALTERATION, "\"force\":(\\w+)").equals("true");
    private static final int MOST_FORCED = 1000000; // so that a loop which is forced to go on cannot use up the memory
    private static final AtomicInteger FORCED = new AtomicInteger();
    private static final String EVENTS = PLACE + "/java-" + UUID.randomUUID() + ".jsonl";
    private static final Map<String, Map<Object, AtomicInteger>> COUNTS = new ConcurrentHashMap<>();
    private static final ThreadLocal<String> THREAD = new ThreadLocal<>();

    private TruegreenTrace() {}

    /** Called with a test as JSON when it starts, and with null when it has ended. */
    static void test(String test) {
        for (String key : new String[] {thread(), "truegreen.test"}) {
            if (test == null) SHARED.remove(key);
            else SHARED.setProperty(key, test);
        }
        if (test != null) report("test", "");
    }

    static void hit(int site) {
        if (count(2 * site) == 1) report("hit", ",\"site\":" + site);
    }

    static boolean condition(int site, boolean holds) {
        if (site == ALTERED_SITE) {
            if (FORCED.incrementAndGet() > MOST_FORCED) throw new Error("the forced condition never ends its loop");
            return FORCE;
        }
        if (count(2 * site + (holds ? 1 : 0)) == 1) report("condition", ",\"site\":" + site + ",\"holds\":" + holds);
        return holds;
    }

    static void caught(int site, Throwable error) {
        String fields = ",\"site\":" + site + ",\"value\":" + TruegreenTraceValues.json(error);
        if (count(fields) == 1) report("caught", fields);
    }

    /** How often this has happened in the running test, this time included. */
    static int count(Object what) {
        Map<Object, AtomicInteger> counts = COUNTS.computeIfAbsent(running(), test -> new ConcurrentHashMap<>());
        AtomicInteger count = counts.computeIfAbsent(what, key -> new AtomicInteger());
        return count.get() > MOST_FORCED ? MOST_FORCED : count.incrementAndGet();
    }

    /** The name of a property that only this thread uses. */
    static String thread() {
        if (THREAD.get() == null) THREAD.set("truegreen." + System.identityHashCode(Thread.currentThread()));
        return THREAD.get();
    }

    /** A thread that is not a test's own belongs to the test that started last. */
    private static String running() {
        return SHARED.getProperty(thread(), SHARED.getProperty("truegreen.test", "null"));
    }

    static synchronized void report(String event, String fields) {
        if (!ALTERATION.isEmpty()) return;
        String line = "{\"event\":\"" + event + "\",\"test\":" + running() + fields + "}\n";
        try (OutputStream file = new FileOutputStream(EVENTS, true)) {
            file.write(line.getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            return; // the test then counts as not traced
        }
    }

    /** A key with its quotes cannot occur inside a JSON string, so this is enough to read the plan. */
    static String found(String json, String pattern) {
        Matcher match = Pattern.compile(pattern, Pattern.DOTALL).matcher(json);
        return match.find() ? match.group(1) : "";
    }

    private static String readPlan() {
        try (Scanner file = new Scanner(new FileInputStream(PLACE + "/plan.json"), "UTF-8")) {
            return file.useDelimiter("\\A").next();
        } catch (IOException error) {
            return "";
        }
    }
}
