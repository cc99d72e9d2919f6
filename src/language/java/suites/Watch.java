/** Is added to a staff's file. It notes whether the virtual machine ended without the submission asking for that. */
final class Watch {
    static void begin() {
        note('(');
        java.lang.Runtime.getRuntime().addShutdownHook(new java.lang.Thread(() -> {
            for (java.lang.StackTraceElement[] stack : java.lang.Thread.getAllStackTraces().values()) {
                boolean exits = false;
                for (java.lang.StackTraceElement place : stack) {
                    exits |= place.getClassName().equals("java.lang.Shutdown");
                    if (exits && "@theirs".contains("/" + place.getFileName() + "/")) {
                        return;
                    }
                }
            }
            note(')');
        }));
    }

    private static void note(char mark) {
        try (java.io.OutputStream log = new java.io.FileOutputStream("@log", true)) {
            log.write(mark);
        } catch (java.io.IOException unwritable) {
            throw new java.io.UncheckedIOException(unwritable);
        }
    }
}
