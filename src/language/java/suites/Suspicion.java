package grader.suites;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads a class file for the means by which its code could reach the tests, or speak in their name. */
final class Suspicion {
    /** Classes, and members as CLASS.NAME. */
    private static final Pattern MEANS = Pattern.compile(String.join("|",
            "(org/junit|org/opentest4j|grader|sun|com/sun|jdk|java/beans|javax/(tools|script|management))/.*",
            "java/lang/(foreign|instrument|management|module)/.*",
            "java/lang/reflect/(?!Array\\b).*\\..*",
            "java/lang/invoke/(MethodHandle|VarHandle|ConstantBootstraps).*\\..*",
            "java/lang/Class\\.(forName|newInstance|get(Declared)?(Method|Field|Constructor)s?)",
            "java/.*ClassLoader\\.(<init>|newInstance|loadClass|defineClass)",
            "java/lang/(System|Runtime)\\.load.*",
            "java/util/ServiceLoader\\..*"));
    /** A class of one of these names would be taken, in the tests, for the one that checks or computes the answer. */
    private static final Pattern HIDDEN = Pattern.compile(
            "Assertions|Assumptions|Arrays|Boolean|Collections|Double|Integer|Long|Math|Objects|String|System");

    private Suspicion() {}

    /** How the class `name` could interfere with the classes of the `staff`, or null. */
    static String of(String name, byte[] file, Set<String> staff) throws IOException {
        String simple = name.substring(name.lastIndexOf('.') + 1);
        if (HIDDEN.matcher(simple).matches() || MEANS.matcher(name.replace('.', '/')).matches()) {
            return "it has a class " + name + " of its own";
        }
        for (String used : references(file)) {
            String owner = used.replaceFirst("\\..*", "").replace('/', '.');
            if (MEANS.matcher(used).matches() || staff.contains(owner) || used.startsWith("/proc/")) {
                return name + " uses " + (used.startsWith("/") ? "/proc" : used.replace('/', '.'));
            }
        }
        return null;
    }

    /** The classes, the members and the paths in its constant pool. */
    private static List<String> references(byte[] file) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(file));
        in.skipBytes(8);
        int count = in.readUnsignedShort();
        int[] tags = new int[count], firsts = new int[count], seconds = new int[count];
        String[] texts = new String[count];
        for (int at = 1; at < count; at++) {
            switch (tags[at] = in.readUnsignedByte()) {
                case 1: texts[at] = in.readUTF(); break;
                case 5: case 6: in.skipBytes(8); at++; break;
                case 7: case 8: case 16: case 19: case 20: firsts[at] = in.readUnsignedShort(); break;
                case 15: in.skipBytes(3); break;
                default: firsts[at] = in.readUnsignedShort(); seconds[at] = in.readUnsignedShort();
            }
        }
        List<String> references = new ArrayList<>();
        for (int at = 1; at < count; at++) {
            if (tags[at] == 7 || tags[at] == 8 && texts[firsts[at]].startsWith("/")) {
                references.add(texts[firsts[at]]);
            } else if (tags[at] >= 9 && tags[at] <= 11) {
                references.add(texts[firsts[firsts[at]]] + "." + texts[firsts[seconds[at]]]);
            }
        }
        return references;
    }
}
