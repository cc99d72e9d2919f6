package grader.suites;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What compiling gives. The grader carries it to the run, so no file of the tests is ever beside the submission. */
final class Classes implements Serializable {
    private static final long serialVersionUID = 1;

    /** Starts the message of the error that stands in the place of code that does not compile. */
    static final String UNCOMPILED = "does not compile: ";
    /** The name that the compiler cannot find. */
    static final Pattern MISSING = Pattern.compile("symbol: +\\w+ ([\\w$]+)");

    final Map<String, byte[]> bytes = new HashMap<>();
    /** For each of the submission's classes that could reach into the tests: how. */
    final Map<String, String> suspicions = new HashMap<>();
    /** The top-level classes of the test file. */
    final List<String> suites = new ArrayList<>();
    /** The words of the submission, one of which may be a misspelling of a name that it lacks. */
    final List<String> words = new ArrayList<>();
    /** The first thing that the compiler said. It explains a test that had to be left out whole. */
    String complaint = "";

    String write() throws IOException {
        ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        try (ObjectOutputStream stream = new ObjectOutputStream(buffer)) {
            stream.writeObject(this);
        }
        return Base64.getEncoder().encodeToString(buffer.toByteArray());
    }

    static Classes read(String text) throws IOException, ClassNotFoundException {
        return (Classes) new ObjectInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text))).readObject();
    }
}
