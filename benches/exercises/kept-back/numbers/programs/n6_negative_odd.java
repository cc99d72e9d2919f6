import java.util.*;

class Exercise5 {
    static int ask(Scanner s) {
        System.out.print("Number (0 stops): ");
        return s.nextInt();
    }

    public static void main(String[] args) {
        Scanner s = new Scanner(System.in);
        TreeSet<Integer> seen = new TreeSet<>();
        int k, all = 0, odd = 0, even = 0;
        while ((k = ask(s)) != 0) {
            seen.add(k);
            all += k;
            if (k % 2 == 1) odd++;
            else even++;
        }
        if (seen.isEmpty()) {
            System.out.println("No numbers given.");
        } else {
            System.out.println("Sum: " + all + "\nSmallest: " + seen.first() + "\nLargest: " + seen.last());
            System.out.println(even + " even and " + odd + " odd");
        }
    }
}
