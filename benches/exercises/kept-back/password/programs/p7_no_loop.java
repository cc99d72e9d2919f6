import java.util.Scanner;

class Pw {
    public static void main(String[] args) {
        Scanner s = new Scanner(System.in);
        System.out.print("New password: ");
        String p = s.nextLine();
        if (p.length() < 8) {
            System.out.println("Too short.");
        }
        if (!p.contains("0123456789")) {
            System.out.println("It needs a digit.");
        }
        System.out.println("Password accepted on try 1.");
    }
}
