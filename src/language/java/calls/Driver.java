package grader;

import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;

/**
 * Runs the statements of a harness: java grader.Driver PREFIX NUMBER, for the class PREFIXNUMBER.
 * Requests and messages are those of compare/calls/protocol.rs. No expected result ever comes here.
 */
public final class Driver {
    private static final int LONGEST_VALUE = 200_000;
    private static final int LONGEST_MESSAGE = 2000;
    private static final int DEEPEST_VALUE = 100;
    private static final int SHOWN_FRAMES = 8;
    private static final OutputStream CHANNEL = new FileOutputStream(FileDescriptor.out);

    /** Leaves a statement that asks for more input than there is. */
    private static final class WantsInput extends Error {}

    /** Standard input, which has the lines of the call that is being run. */
    private static final class Keyboard extends InputStream {
        private final Deque<byte[]> lines = new ArrayDeque<>();
        private byte[] line = {};
        private int position;
        private boolean hasEnd;

        void load(String[] request) {
            lines.clear();
            for (String word : Arrays.copyOfRange(request, 2, request.length)) {
                byte[] bytes = new byte[word.length() / 2 + 1];
                for (int at = 0; at + 1 < bytes.length; at++) {
                    bytes[at] = (byte) Integer.parseInt(word.substring(2 * at, 2 * at + 2), 16);
                }
                bytes[bytes.length - 1] = '\n';
                lines.add(bytes);
            }
            position = line.length;
            hasEnd = !lines.isEmpty();
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] buffer, int offset, int room) throws IOException {
            if (position == line.length) {
                if (lines.isEmpty() && !hasEnd) {
                    throw new WantsInput();
                }
                if (lines.isEmpty()) {
                    hasEnd = false;
                    return -1;
                }
                send("\"input\"");
                line = lines.remove();
                position = 0;
            }
            int count = Math.min(room, line.length - position);
            System.arraycopy(line, position, buffer, offset, count);
            position += count;
            return count;
        }
    }

    /** Tells which line called System.exit. */
    private static final class ExitWatch extends Thread {
        private final Thread caller = Thread.currentThread();

        @Override
        public void run() {
            System.err.print(frames(caller.getStackTrace()));
        }
    }

    public static void main(String[] arguments) throws Exception {
        InputStream requests = System.in;
        Keyboard keyboard = new Keyboard();
        System.setIn(keyboard);
        Runtime.getRuntime().addShutdownHook(new ExitWatch());
        String harness = arguments[0] + arguments[1];
        ClassLoader.getSystemClassLoader().setClassAssertionStatus(harness, true);
        Map<String, Method> statements = new HashMap<>();
        for (Method method : Class.forName(harness).getDeclaredMethods()) {
            method.setAccessible(true);
            statements.put(method.getName(), method);
        }
        send("\"ready\"");
        for (String line = readLine(requests); !line.isEmpty(); line = readLine(requests)) {
            String[] request = line.split(" ", -1);
            keyboard.load(request);
            send("\"done\", \"result\": {" + run(statements, request[0]) + "}");
        }
        // A thread that a call left running must not keep the process alive.
        Runtime.getRuntime().halt(0);
    }

    private static String readLine(InputStream requests) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = requests.read(); next >= 0 && next != '\n'; next = requests.read()) {
            line.write(next);
        }
        return line.toString();
    }

    private static void send(String event) throws IOException {
        System.out.flush();
        CHANNEL.write(("\0grader\0{\"event\": " + event + "}\n").getBytes(StandardCharsets.UTF_8));
    }

    private static String run(Map<String, Method> statements, String number) {
        try {
            Method expression = statements.get("expression$" + number);
            if (expression == null) {
                statements.get("statement$" + number).invoke(null);
                return "\"kind\": \"statement\"";
            }
            Object value = expression.invoke(null);
            if (expression.getReturnType() == void.class) {
                return "\"kind\": \"value\", \"literal\": \"void\", \"type\": \"void\"";
            }
            return described(value);
        } catch (Throwable error) {
            return raised(error);
        }
    }

    private static String described(Object value) {
        StringBuilder literal = new StringBuilder();
        boolean isWhole = write(value, literal, 0);
        String text = literal.substring(0, Math.min(literal.length(), LONGEST_VALUE));
        if (isContainer(value)) {
            String listed = Arrays.deepToString(new Object[] {value});
            text = listed.substring(1, Math.min(listed.length() - 1, LONGEST_VALUE));
        }
        return "\"kind\": \"value\", \"literal\": " + (isWhole ? quoted(literal.toString(), '"') : "null")
                + ", \"shown\": " + quoted(text, '"')
                + ", \"type\": " + quoted(value == null ? "null" : value.getClass().getSimpleName(), '"');
    }

    /** A collection class of the student's own is shown by its own toString. */
    private static boolean isContainer(Object value) {
        boolean isCollection = value instanceof Collection || value instanceof Map;
        return value != null && (value.getClass().isArray() || isCollection && value.getClass().getClassLoader() == null);
    }

    /** Returns false for a value that is too large. */
    private static boolean write(Object value, StringBuilder text, int depth) {
        if (depth > DEEPEST_VALUE || text.length() > LONGEST_VALUE) {
            return false;
        }
        if (value instanceof String || value instanceof Character) {
            text.append(quoted(value.toString(), value instanceof String ? '"' : '\''));
        } else if (value instanceof Float && Float.isFinite((Float) value)) {
            text.append(value).append('f');
        } else if (!isContainer(value)) {
            text.append(value);
        } else if (!writeMembers(value, text, depth + 1)) {
            return false;
        }
        return text.length() <= LONGEST_VALUE;
    }

    private static boolean writeMembers(Object container, StringBuilder text, int depth) {
        boolean isMap = container instanceof Map;
        text.append(isMap ? "{" : container instanceof Set ? "Set.of(" : "[");
        String separator = "";
        for (Object member : members(container)) {
            text.append(separator);
            separator = ", ";
            if (isMap) {
                write(((Map.Entry<?, ?>) member).getKey(), text, depth);
                text.append('=');
            }
            if (!write(isMap ? ((Map.Entry<?, ?>) member).getValue() : member, text, depth)) {
                return false;
            }
        }
        text.append(isMap ? "}" : container instanceof Set ? ")" : "]");
        return true;
    }

    private static Collection<?> members(Object container) {
        if (container instanceof Map) {
            return ((Map<?, ?>) container).entrySet();
        }
        if (container instanceof Collection) {
            return (Collection<?>) container;
        }
        List<Object> members = new ArrayList<>();
        for (int at = 0; at < Math.min(Array.getLength(container), LONGEST_VALUE); at++) {
            members.add(Array.get(container, at));
        }
        return members;
    }

    private static String raised(Throwable error) {
        boolean isWrapper = error instanceof InvocationTargetException || error instanceof ExceptionInInitializerError;
        if (isWrapper && error.getCause() != null) {
            return raised(error.getCause());
        }
        if (error instanceof WantsInput) {
            return "\"kind\": \"wants-input\"";
        }
        List<String> types = new ArrayList<>();
        for (Class<?> type = error.getClass(); type != Object.class; type = type.getSuperclass()) {
            types.add(quoted(type.getSimpleName(), '"'));
        }
        String message = error.getMessage() == null ? "" : error.getMessage();
        message = message.substring(0, Math.min(message.length(), LONGEST_MESSAGE));
        String frames = frames(error.getStackTrace());
        String trace = frames.isEmpty() ? "" : error.getClass().getName() + ": " + message + "\n" + frames;
        return "\"kind\": \"error\", \"types\": " + types + ", \"message\": " + quoted(message, '"')
                + ", \"trace\": " + quoted(trace, '"') + ", \"meaning\": " + meaning(error);
    }

    private static String meaning(Throwable error) {
        StackTraceElement[] frames = error.getStackTrace();
        if (error.getClass() == NoSuchElementException.class
                && frames.length > 0
                && frames[0].getClassName().equals("java.util.Scanner")) {
            return "\"end-of-input\"";
        }
        return error instanceof OutOfMemoryError ? "\"memory\"" : error instanceof AssertionError ? "\"assertion\"" : "null";
    }

    /** The innermost frames that are neither the library's nor ours. */
    private static String frames(StackTraceElement[] frames) {
        StringBuilder text = new StringBuilder();
        int count = 0;
        for (StackTraceElement frame : frames) {
            boolean isOurs = frame.getClassName().startsWith("grader.") || frame.getClassName().contains("GraderCalls");
            if (frame.getModuleName() == null && !isOurs && count++ < SHOWN_FRAMES) {
                text.append("\tat " + frame.getClassName() + "." + frame.getMethodName());
                text.append("(" + frame.getFileName() + ":" + frame.getLineNumber() + ")\n");
            }
        }
        return text.toString();
    }

    /** A literal of Java, which in double quotes is one of JSON too. */
    private static String quoted(String text, char quote) {
        StringBuilder quoted = new StringBuilder().append(quote);
        for (char character : text.toCharArray()) {
            int escape = "\n\r\t\\".indexOf(character);
            if (escape >= 0 || character == quote) {
                quoted.append('\\').append(escape >= 0 ? "nrt\\".charAt(escape) : quote);
            } else if (character < ' ') {
                quoted.append(character < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(character));
            } else {
                quoted.append(character);
            }
        }
        return quoted.append(quote).toString();
    }
}
