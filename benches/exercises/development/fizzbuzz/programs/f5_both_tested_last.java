import java.util.Scanner;

class Fizz {
    public static void main(String[] args) {
        Scanner reader = new Scanner(System.in);
        System.out.print("Count to: ");
        int last = reader.nextInt();
        int number = 1, changed = 0;
        while (number <= last) {
            if (number % 3 == 0) {
                System.out.println("Fizz");
                changed++;
            } else if (number % 5 == 0) {
                System.out.println("Buzz");
                changed++;
            } else if (number % 3 == 0 && number % 5 == 0) {
                System.out.println("FizzBuzz");
                changed++;
            } else {
                System.out.println(number);
            }
            number++;
        }
        System.out.println("Replaced " + changed + " numbers.");
    }
}
