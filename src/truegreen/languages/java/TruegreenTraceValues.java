// Writes a value as text that is the same in every run. See TruegreenTrace.java.

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

final class TruegreenTraceValues {
    private static final int LONGEST = 300;
    private static final int DEEPEST = 5;
    private static final String VALUE_TYPES =
        "java\\.(time\\..*|math\\..*|net\\.URI|util\\.(UUID|Locale|Currency|Date|Optional\\w+)|lang\\.StringBu.*)";
    private static final ThreadLocal<Boolean> DESCRIBING = new ThreadLocal<>();

    private int partsLeft = 400;

    private TruegreenTraceValues() {}

    /** True while the project's own code is called for a text, as for an error's message. */
    static boolean isDescribing() {
        return DESCRIBING.get() != null;
    }

    static boolean isStandard(Object value) {
        return value.getClass().getName().startsWith("java.");
    }

    static String json(Object value) {
        return jsonOfAll(new Object[] {value});
    }

    static String jsonOfAll(Object[] values) {
        TruegreenTraceValues writer = new TruegreenTraceValues();
        List<String> texts = new ArrayList<>();
        DESCRIBING.set(true);
        for (Object value : values) texts.add(writer.text(value, 0));
        DESCRIBING.remove();
        String text = String.join(", ", texts);
        if (text.length() > LONGEST) text = text.substring(0, LONGEST) + "... #" + Integer.toHexString(text.hashCode());
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replaceAll("[\\p{Cc}\\p{Cs}]", " ") + '"';
    }

    private String text(Object value, int depth) {
        if (depth > DEEPEST || --partsLeft < 0) return "...";
        try {
            return value == null ? "null" : described(value, value.getClass(), depth + 1);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError error) {
            return "<" + name(value.getClass()) + ">";
        }
    }

    private String described(Object value, Class<?> type, int depth) throws ReflectiveOperationException {
        if (value instanceof String) return '"' + ((String) value).replace("\n", "\\n").replace("\t", "\\t") + '"';
        if (value instanceof Enum) return ((Enum<?>) value).name();
        if (value instanceof Class) return ((Class<?>) value).getName();
        if (value instanceof Throwable) return name(type) + ": " + ((Throwable) value).getMessage();
        if (value instanceof Optional) return "Optional(" + text(((Optional<?>) value).orElse(null), depth) + ")";
        List<String> texts = new ArrayList<>();
        if (type.isArray()) {
            for (int at = 0; at < Array.getLength(value) && partsLeft > 0; at++) texts.add(text(Array.get(value, at), depth));
            return texts.toString();
        }
        if (!isStandard(value)) return name(type) + fields(value, type, depth);
        boolean isScalar = value instanceof Number || value instanceof Boolean || value instanceof Character;
        if (isScalar || type.getName().matches(VALUE_TYPES)) return value.toString();
        if (value instanceof Map.Entry) {
            return text(((Map.Entry<?, ?>) value).getKey(), depth) + ": " + text(((Map.Entry<?, ?>) value).getValue(), depth);
        }
        Object items = value instanceof Map ? ((Map<?, ?>) value).entrySet() : value;
        if (!(items instanceof Collection)) return "<" + name(type) + ">";
        for (Object item : (Collection<?>) items) {
            if (partsLeft <= 0) break;
            texts.add(text(item, depth));
        }
        if (!(items instanceof Set)) return texts.toString();
        Collections.sort(texts);
        return "{" + String.join(", ", texts) + "}";
    }

    /** Generated classes, such as lambdas and mocks, have no fields worth showing. */
    private String fields(Object value, Class<?> type, int depth) throws ReflectiveOperationException {
        List<String> texts = new ArrayList<>();
        boolean generated = type.isSynthetic() || type.getName().matches(".*(\\$\\$|\\$Mock|\\$Proxy).*");
        for (Class<?> owner = type; !generated && !owner.getName().startsWith("java."); owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) || field.isSynthetic()) continue;
                field.setAccessible(true);
                texts.add(field.getName() + "=" + text(field.get(value), depth));
            }
        }
        return "(" + String.join(", ", texts) + ")";
    }

    private static String name(Class<?> type) {
        return type.getName().replaceAll("\\$(\\$|Mock|Proxy|\\d).*", "").replaceAll(".*[.$]", "");
    }
}
