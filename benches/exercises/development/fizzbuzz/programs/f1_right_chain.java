import java.util.Scanner;

class Main {
    public static void main(String[] args) {
        Scanner scan = new Scanner(System.in);
        System.out.print("Count to: ");
        int max = Integer.parseInt(scan.nextLine());
        int plain = 0;
        for (int i = 1; i <= max; i++) {
            if (i % 15 == 0) System.out.println("FizzBuzz");
            else if (i % 5 == 0) System.out.println("Buzz");
            else if (i % 3 == 0) System.out.println("Fizz");
            else {
                System.out.println(i);
                plain++;
            }
        }
        System.out.printf("Replaced %d numbers.%n", max - plain);
    }
}
