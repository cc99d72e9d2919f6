import java.util.Scanner;

class Login {
    static boolean has(String text, char from, char to) {
        for (int i = 0; i < text.length(); i++)
            if (text.charAt(i) >= from && text.charAt(i) <= to) return true;
        return false;
    }

    public static void main(String[] args) {
        Scanner kb = new Scanner(System.in);
        int round = 1;
        while (true) {
            System.out.println("Choose a password:");
            String t = kb.nextLine();
            if (t.length() < 8) System.out.println("Use at least 8 characters.");
            else if (!has(t, '0', '9')) System.out.println("Add a number.");
            else if (!has(t, 'A', 'Z')) System.out.println("Add an upper case letter.");
            else break;
            System.out.println("Please try again.");
            round++;
        }
        System.out.println("Good password! Attempts: " + round);
    }
}
