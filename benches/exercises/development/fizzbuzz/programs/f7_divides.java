import java.util.Scanner;

class Buzz {
    public static void main(String[] args) {
        Scanner x = new Scanner(System.in);
        System.out.print("Count to: ");
        int n = x.nextInt();
        for (int i = 0; i < n; i++) {
            if (i / 3 == 0) System.out.println("Fizz");
            if (i / 5 == 0) System.out.println("Buzz");
            else System.out.println(i);
        }
        System.out.println("Replaced " + n + " numbers.");
    }
}
