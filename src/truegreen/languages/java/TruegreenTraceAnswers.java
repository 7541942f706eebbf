// The wrong answers that a call can be made to give. See TruegreenTrace.java.
//
// A value has wrong answers only if each of its parts can be changed. A shorter list would make a test that looks at
// one part seem as strong as a test that looks at all.

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

final class TruegreenTraceAnswers {
    private static final int MOST_ITEMS = 6; // of a list, that are changed one by one

    private TruegreenTraceAnswers() {}

    static List<Object> wrong(Object value, boolean anyList) {
        List<Object> answers = candidates(value, anyList);
        answers.removeIf(answer -> answer.equals(value));
        return answers;
    }

    /** No error, one of another type, and one with another message. */
    static List<Object> insteadOf(Throwable error) {
        List<Object> answers = listOf(null, new RuntimeException("wrong"));
        try {
            answers.add(error.getClass().getDeclaredConstructor(String.class).newInstance("wrong"));
            return answers;
        } catch (ReflectiveOperationException | RuntimeException other) {
            return listOf();
        }
    }

    private static List<Object> candidates(Object value, boolean anyList) {
        if (value instanceof Boolean) return listOf(!(Boolean) value);
        if (value instanceof Integer) {
            int n = (Integer) value;
            return listOf(n + 1, n - 1, n * 1000 + 1000);
        }
        if (value instanceof Long) {
            long n = (Long) value;
            return listOf(n + 1, n - 1, n * 1000 + 1000);
        }
        if (value instanceof Double) {
            double n = (Double) value;
            return listOf(n + 1e-9, n + 1e-4, n + 1, n - 1, n * 1000 + 1000);
        }
        if (value instanceof String) {
            return listOf(value + "x", "x" + value, ((String) value).toUpperCase(Locale.ROOT), "wrong");
        }
        if (value instanceof Enum) return listOf((Object[]) ((Enum<?>) value).getDeclaringClass().getEnumConstants());
        List<Object> answers = listOf();
        if (value instanceof Optional) {
            for (Object inner : wrong(((Optional<?>) value).orElse(null), false)) answers.add(Optional.of(inner));
            if (!answers.isEmpty()) answers.add(Optional.empty());
        }
        return anyList && value instanceof List && TruegreenTraceValues.isStandard(value) ? lists((List<?>) value) : answers;
    }

    private static List<Object> lists(List<?> items) {
        List<Object> answers = listOf();
        for (int at = 0; at < items.size(); at = at < MOST_ITEMS - 2 ? at + 1 : Math.max(at + 1, items.size() - 1)) {
            List<Object> others = wrong(items.get(at), false);
            if (others.isEmpty()) return others;
            for (Object other : others) {
                List<Object> changed = new ArrayList<>(items);
                changed.set(at, other);
                answers.add(changed);
            }
        }
        if (items.isEmpty()) return answers;
        List<Object> longer = new ArrayList<>(items);
        longer.add(items.get(0));
        answers.addAll(listOf(longer, new ArrayList<>(items.subList(0, items.size() - 1))));
        return answers;
    }

    private static List<Object> listOf(Object... items) {
        return new ArrayList<>(Arrays.asList(items));
    }
}
