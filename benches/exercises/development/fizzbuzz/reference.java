// Ask for a positive limit and print the numbers from 1 to it, one on a line, with Fizz for
// multiples of 3, Buzz for multiples of 5 and FizzBuzz for multiples of both. Then print
// how many numbers were replaced by a word.
import java.util.Scanner;

class FizzBuzz {
    public static void main(String[] args) {
        System.out.print("Count to: ");
        int limit = new Scanner(System.in).nextInt();
        int replaced = 0;
        for (int n = 1; n <= limit; n++) {
            String word = (n % 3 == 0 ? "Fizz" : "") + (n % 5 == 0 ? "Buzz" : "");
            if (word.isEmpty()) {
                System.out.println(n);
            } else {
                System.out.println(word);
                replaced++;
            }
        }
        System.out.println("Replaced " + replaced + " numbers.");
    }
}
