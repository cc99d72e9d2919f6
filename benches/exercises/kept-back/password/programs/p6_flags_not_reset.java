import java.util.Scanner;

class Task7 {
    public static void main(String[] args) {
        Scanner s = new Scanner(System.in);
        boolean number = false, big = false;
        boolean done = false;
        int k = 0;
        while (done == false) {
            System.out.print("New password: ");
            char[] letters = s.nextLine().toCharArray();
            k++;
            for (char c : letters) {
                if (c >= '0' && c <= '9') number = true;
                if (c >= 'A' && c <= 'Z') big = true;
            }
            if (letters.length < 8) System.out.println("Too short.");
            else if (!number) System.out.println("It needs a digit.");
            else if (!big) System.out.println("It needs a capital letter.");
            else done = true;
        }
        System.out.println("Password accepted on try " + k + ".");
    }
}
