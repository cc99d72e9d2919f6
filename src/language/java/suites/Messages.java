package grader.suites;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The grader's request, and our messages to it. compare/suites/protocol.rs describes them. */
final class Messages {
    private static final Pattern TOKEN = Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"(:)?|\\w+");

    private final PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out));
    private final Map<String, List<String>> request = new HashMap<>();

    /** The request is a flat object. Its strings are names, so only a quote or a backslash is escaped in them. */
    Messages() throws IOException {
        String line = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine();
        List<String> values = null;
        for (Matcher token = TOKEN.matcher(line); token.find(); ) {
            if (token.group(2) != null) {
                request.put(token.group(1), values = new ArrayList<>());
            } else {
                values.add(token.group(1) == null ? token.group() : token.group(1).replaceAll("\\\\(.)", "$1"));
            }
        }
    }

    List<String> all(String field) {
        return request.get(field);
    }

    String one(String field) {
        return all(field).get(0);
    }

    /** An object of names and values, in turn. */
    static Map<String, Object> object(Object... fields) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int at = 0; at < fields.length; at += 2) {
            object.put((String) fields[at], fields[at + 1]);
        }
        return object;
    }

    synchronized void tell(String event, Object... fields) {
        Map<String, Object> message = object(fields);
        message.put("event", event);
        out.print("\n" + one("mark") + json(message) + "\n");
        out.flush();
    }

    private static String json(Object value) {
        if (value instanceof Map) {
            return ((Map<?, ?>) value).entrySet().stream()
                    .map(field -> json(field.getKey()) + ":" + json(field.getValue()))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        if (value instanceof List) {
            return ((List<?>) value).stream().map(Messages::json).collect(Collectors.joining(",", "[", "]"));
        }
        if (!(value instanceof String)) {
            return String.valueOf(value);
        }
        StringBuilder text = new StringBuilder("\"");
        // Encoding replaces half a surrogate pair, which JSON cannot hold.
        for (char c : new String(((String) value).getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).toCharArray()) {
            boolean isPlain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
            text.append(isPlain ? String.valueOf(c) : "\\u" + Integer.toHexString(0x10000 + c).substring(1));
        }
        return text.append('"').toString();
    }
}
