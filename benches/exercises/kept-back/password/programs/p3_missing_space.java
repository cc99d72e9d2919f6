import java.util.Scanner;

class Main {
    public static void main(String[] args) {
        Scanner reader = new Scanner(System.in);
        boolean ok = false;
        int times = 0;
        while (!ok) {
            System.out.print("New password: ");
            String s = reader.nextLine();
            times++;
            if (s.length() < 8) System.out.println("Too short");
            else if (s.replaceAll("\\d", "").equals(s)) System.out.println("It needs a digit.");
            else if (s.toLowerCase().equals(s)) System.out.println("It needs a capital letter.");
            else ok = true;
        }
        System.out.println("Password accepted on try" + times + ".");
    }
}
