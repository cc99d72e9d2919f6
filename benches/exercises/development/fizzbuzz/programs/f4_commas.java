import java.util.*;

class Counting {
    public static void main(String[] args) {
        Scanner kb = new Scanner(System.in);
        System.out.print("Count to: ");
        int n = kb.nextInt();
        ArrayList<String> all = new ArrayList<>();
        int c = 0;
        for (int i = 1; i <= n; i++) {
            String t = String.valueOf(i);
            if (i % 3 == 0) t = "Fizz";
            if (i % 5 == 0) t = "Buzz";
            if (i % 15 == 0) t = "FizzBuzz";
            if (t.endsWith("zz")) c++;
            all.add(t);
        }
        System.out.println(String.join(", ", all));
        System.out.println("Numbers replaced: " + c);
    }
}
