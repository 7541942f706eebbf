// One call of a marked method, which is reported or given a wrong answer. See TruegreenTrace.java.

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

final class TruegreenTraceCall {
    private static final int MOST_CALLS = 100;
    private static final boolean LISTS_WRONG_ANSWERS = TruegreenTrace.PLAN.contains("\"list_wrong_answers\":true");
    private static final Set<String> OUTER_ONLY =
        new HashSet<>(Arrays.asList(TruegreenTrace.found(TruegreenTrace.PLAN, "\"outer_only\":\\[(.*?)]").split(",")));

    private final int site;
    private final boolean anyList; // the method may return an ArrayList
    private final String inside = TruegreenTrace.thread() + ".inside";
    private final boolean outer = TruegreenTrace.SHARED.putIfAbsent(inside, "") == null;
    private final String arguments; // as JSON; null if the call is neither reported nor altered
    private String outcome = ",\"value\":\"\"";

    TruegreenTraceCall(int site, boolean anyList, Object[] given) {
        this.site = site;
        this.anyList = anyList;
        boolean wanted = (outer || !OUTER_ONLY.contains(String.valueOf(site))) && !TruegreenTraceValues.isDescribing();
        if (TruegreenTrace.ALTERATION.isEmpty()) wanted = wanted && TruegreenTrace.count(2 * site) <= MOST_CALLS;
        else wanted = wanted && site == TruegreenTrace.ALTERED_SITE;
        arguments = wanted ? TruegreenTraceValues.jsonOfAll(given) : null;
    }

    @SuppressWarnings("unchecked")
    <T> T returns(T value) {
        return arguments == null ? value : (T) answer(false, value, TruegreenTraceAnswers.wrong(value, anyList));
    }

    boolean returnsBoolean(boolean value) { return returns(value); }

    int returnsInt(int value) { return returns(value); }

    long returnsLong(long value) { return returns(value); }

    float returnsFloat(float value) { return returns(value); }

    double returnsDouble(double value) { return returns(value); }

    /** Whether the method is to pass this error on. If not, it returns zero or null, unless this throws another. */
    boolean raises(Throwable error) {
        Object answer = arguments == null ? error : answer(true, error, TruegreenTraceAnswers.insteadOf(error));
        if (answer != null && answer != error) TruegreenTraceCall.<RuntimeException>raise((Throwable) answer);
        return answer != null;
    }

    void end() {
        if (outer) TruegreenTrace.SHARED.remove(inside);
        if (arguments == null) return;
        TruegreenTrace.report("call", ",\"site\":" + site + ",\"outer\":" + outer + ",\"arguments\":" + arguments + outcome);
    }

    private Object answer(boolean raised, Object value, List<Object> wrong) {
        if (TruegreenTrace.ALTERATION.contains("\"arguments\":" + arguments + ",")) {
            int position = Integer.parseInt(TruegreenTrace.found(TruegreenTrace.ALTERATION, "\"answer\":(-?\\d+)"));
            return position >= 0 && position < wrong.size() ? wrong.get(position) : value;
        }
        List<String> texts = new ArrayList<>();
        if (outer && LISTS_WRONG_ANSWERS) for (Object one : wrong) texts.add(TruegreenTraceValues.json(one));
        outcome = ",\"raised\":" + raised + ",\"value\":" + TruegreenTraceValues.json(value) + ",\"wrong\":" + texts;
        return value;
    }

    @SuppressWarnings("unchecked")
    private static <E extends Throwable> void raise(Throwable error) throws E {
        throw (E) error;
    }
}
