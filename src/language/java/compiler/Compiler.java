import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * Compiles one program after another, by the messages that build/warm.rs lists. Each build has a
 * compiler object of its own, and finds both folders empty. No student's code runs here.
 */
final class Compiler {
    private static final Path SOURCES = Path.of(".");
    private static final Path CLASSES = Path.of("../tmp/classes");

    public static void main(String[] unused) throws IOException {
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(System.out));
        Files.createDirectories(CLASSES);
        while (true) {
            empty(SOURCES);
            empty(CLASSES);
            String[] arguments = receive(in);
            OutputStream unheard = OutputStream.nullOutputStream();
            if (ToolProvider.getSystemJavaCompiler().run(null, unheard, unheard, arguments) == 0) {
                sendClasses(out);
            }
            out.flush();
        }
    }

    /** Writes the files of a request, and returns its arguments. */
    private static String[] receive(DataInputStream in) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-cp", ".", "-d", CLASSES.toString()));
        while (true) {
            byte kind = in.readByte();
            byte[] body = in.readNBytes(in.readInt());
            if (kind == 'G') {
                return arguments.toArray(new String[0]);
            }
            if (kind == 'A') {
                arguments.add(new String(body, StandardCharsets.UTF_8));
                continue;
            }
            int end = 0;
            while (body[end] != 0) {
                end++;
            }
            Path file = SOURCES.resolve(new String(body, 0, end, StandardCharsets.UTF_8));
            Files.createDirectories(file.getParent());
            Files.write(file, Arrays.copyOfRange(body, end + 1, body.length));
        }
    }

    private static void sendClasses(DataOutputStream out) throws IOException {
        for (Path file : below(CLASSES)) {
            if (Files.isRegularFile(file)) {
                byte[] name = (CLASSES.relativize(file) + "\0").getBytes(StandardCharsets.UTF_8);
                byte[] bytes = Files.readAllBytes(file);
                out.writeByte('F');
                out.writeInt(name.length + bytes.length);
                out.write(name);
                out.write(bytes);
            }
        }
        out.writeByte('X');
        out.writeInt(0);
    }

    /** All that is in a folder, each subfolder before its files. */
    private static List<Path> below(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.skip(1).collect(Collectors.toList());
        }
    }

    private static void empty(Path folder) throws IOException {
        List<Path> paths = below(folder);
        Collections.reverse(paths);
        for (Path path : paths) {
            Files.delete(path);
        }
    }
}
