import java.util.Scanner;

class Pass {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        int tries = 0;
        while (true) {
            System.out.print("New password: ");
            String pass = input.nextLine();
            tries = tries + 1;
            if (pass.length() < 8) {
                System.out.println("Too short.");
                continue;
            }
            int digits = 0;
            for (int i = 1; i < pass.length(); i++) {
                if (Character.isDigit(pass.charAt(i))) digits++;
            }
            if (digits == 0) {
                System.out.println("It needs a digit.");
                continue;
            }
            if (pass.equals(pass.toLowerCase())) {
                System.out.println("It needs a capital letter.");
                continue;
            }
            break;
        }
        System.out.println("Password accepted on try " + tries + ".");
    }
}
