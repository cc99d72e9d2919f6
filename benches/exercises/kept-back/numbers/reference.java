// Read whole numbers until 0. Print their sum, the smallest and the largest, and how many
// were even and how many odd. If there were none, print only "No numbers given."
import java.util.*;

class Numbers {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        List<Integer> numbers = new ArrayList<>();
        int sum = 0, even = 0;
        while (true) {
            System.out.print("Number (0 stops): ");
            int n = in.nextInt();
            if (n == 0) break;
            numbers.add(n);
            sum += n;
            if (n % 2 == 0) even++;
        }
        if (numbers.isEmpty()) {
            System.out.println("No numbers given.");
            return;
        }
        System.out.println("Sum: " + sum);
        System.out.println("Smallest: " + Collections.min(numbers));
        System.out.println("Largest: " + Collections.max(numbers));
        System.out.println(even + " even and " + (numbers.size() - even) + " odd");
    }
}
