import java.util.Scanner;

class Checker {
    static String problem(String p) {
        boolean digit = false, upper = false;
        for (char c : p.toCharArray()) {
            if (Character.isDigit(c)) digit = true;
            if (Character.isUpperCase(c)) upper = true;
        }
        if (p.length() <= 7) return "Too short.";
        if (!digit) return "It needs a digit.";
        if (!upper) return "It needs a capital letter.";
        return null;
    }

    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        int n = 0;
        String error;
        do {
            n++;
            System.out.print("New password: ");
            error = problem(sc.nextLine());
            if (error != null) System.out.println(error);
        } while (error != null);
        System.out.println("Password accepted on try " + n + ".");
    }
}
