package grader;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Runs a program, and tells where it prints and reads, and what its probes see: Tracer CLASS ARGUMENTS... See trace.rs. */
public final class Tracer {
    private static final OutputStream RECORDS = new FileOutputStream(FileDescriptor.out);
    /** Past this many notes, only printing and reading are followed. */
    private static final int MOST_NOTES = 12000;
    private static final int LONGEST_VALUE = 60;
    private static int notes;

    /** Writes a record, with one of the values for each %s in it. */
    public static boolean note(String format, Object... values) {
        if (notes > MOST_NOTES) return true;
        StringBuilder record = new StringBuilder();
        for (int at = 0, next = 0; at < format.length(); at++) {
            boolean isValue = format.charAt(at) == '%' && format.charAt(++at) == 's';
            record.append(isValue ? shown(values[next++]) : format.substring(at, at + 1));
        }
        if (++notes > MOST_NOTES) record.append("\u001ebusy\u001d");
        try {
            RECORDS.write(record.toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException nobodyListens) {
            notes = MOST_NOTES + 1;
        }
        return true;
    }

    /** Writes one of the two records, and returns the condition. */
    public static boolean decided(boolean held, String ifHeld, String ifNot) {
        note((held ? ifHeld : ifNot).replace("%", "%%"));
        return held;
    }

    /** Nothing for a value that is long, or whose text the program's own code would make. */
    private static String shown(Object value) {
        boolean isSimple = value != null && value.getClass().getName().startsWith("java.lang.");
        String text = isSimple ? value.toString() : "";
        for (char letter : text.toCharArray()) {
            if (letter < ' ' || text.length() > LONGEST_VALUE) return "";
        }
        return value instanceof String ? '"' + text + '"' : value instanceof Character ? "'" + text + "'" : text;
    }

    private static void record(String kind, StackTraceElement[] stack, String text) throws IOException {
        StringBuilder record = new StringBuilder("\u001e").append(kind).append('\u001f');
        int places = 0;
        for (StackTraceElement frame : stack) {
            String name = frame.getClassName();
            if (frame.getModuleName() == null && !name.startsWith("grader.") && places++ < 4) {
                record.append(name.substring(0, name.lastIndexOf('.') + 1).replace('.', '/'));
                record.append(frame.getFileName()).append(':').append(frame.getLineNumber()).append('\n');
            }
        }
        record.append('\u001f').append(text).append('\u001d');
        RECORDS.write(record.toString().getBytes(StandardCharsets.UTF_8));
    }

    private static void exchange(String kind, byte[] bytes, int start, int length) throws IOException {
        record(kind, new Throwable().getStackTrace(), new String(bytes, start, length, StandardCharsets.UTF_8));
    }

    private static final class Output extends OutputStream {
        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int start, int length) throws IOException {
            exchange("printed", bytes, start, length);
        }
    }

    /** Gives one line at a time, as a terminal does. */
    private static final class Input extends InputStream {
        private final InputStream real = System.in;

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] bytes, int start, int room) throws IOException {
            int length = 0;
            for (int value = 0; value != '\n' && length < room && (value = real.read()) >= 0; ) {
                bytes[start + length++] = (byte) value;
            }
            exchange("read", bytes, start, length);
            return length == 0 && room > 0 ? -1 : length;
        }
    }

    /** The main thread is still on the line that called System.exit, if one did. */
    private static final class Ending extends Thread {
        private final Thread main = Thread.currentThread();

        @Override
        public void run() {
            try {
                record("ended", main.getStackTrace(), "");
            } catch (IOException nobodyListens) {
                // The trace is over either way.
            }
        }
    }

    public static void main(String[] words) throws Exception {
        System.setOut(new PrintStream(new Output(), true, "UTF-8"));
        System.setIn(new Input());
        Runtime.getRuntime().addShutdownHook(new Ending());
        Class<?> program = Class.forName(words[0]);
        Method main;
        Object[] arguments = {Arrays.copyOfRange(words, 1, words.length)};
        try {
            main = program.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException takesNothing) {
            main = program.getDeclaredMethod("main");
            arguments = new Object[0];
        }
        Object instance = null;
        if (!Modifier.isStatic(main.getModifiers())) {
            Constructor<?> constructor = program.getDeclaredConstructor();
            constructor.setAccessible(true);
            instance = constructor.newInstance();
        }
        main.setAccessible(true);
        main.invoke(instance, arguments);
    }
}
