import java.util.*;

class Stats {
    public static void main(String[] args) {
        Scanner r = new Scanner(System.in);
        ArrayList<Integer> list = new ArrayList<>();
        System.out.println("Number (0 stops):");
        for (int v = r.nextInt(); v != 0; v = r.nextInt()) {
            list.add(v);
            System.out.println("Number (0 stops):");
        }
        if (list.size() == 0) {
            System.out.println("No numbers given");
        } else {
            Collections.sort(list);
            int s = 0, evens = 0, odds = 0;
            for (int v : list) {
                s += v;
                if (v % 2 == 0) evens++; else odds++;
            }
            System.out.println("Sum = " + s);
            System.out.println("Smallest = " + list.get(0));
            System.out.println("Largest = " + list.get(list.size() - 1));
            System.out.println(evens + " even and " + odds + " odd.");
        }
    }
}
