// Ask for a new password until it is good. Tell only the first rule that it breaks: it needs at
// least 8 characters, then a digit, then a capital letter. At the end tell the number of tries.
import java.util.Scanner;

class Password {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int tries = 1; ; tries++) {
            System.out.print("New password: ");
            String word = in.nextLine();
            if (word.length() < 8) {
                System.out.println("Too short.");
            } else if (!word.matches(".*[0-9].*")) {
                System.out.println("It needs a digit.");
            } else if (!word.matches(".*[A-Z].*")) {
                System.out.println("It needs a capital letter.");
            } else {
                System.out.println("Password accepted on try " + tries + ".");
                return;
            }
        }
    }
}
