import java.util.Scanner;

class Text {
    public static void main(String[] args) {
        System.out.print("Sentence: ");
        String s = new Scanner(System.in).nextLine().trim();
        if (s.isEmpty()) {
            System.out.println("Nothing to analyse.");
            return;
        }
        String[] parts = s.split("\\s+");
        String longest = "", rev = "";
        for (int i = parts.length - 1; i >= 0; i--) {
            if (parts[i].length() >= longest.length()) longest = parts[i];
            rev += " " + parts[i];
        }
        System.out.println("Words: " + parts.length);
        System.out.println("Vowels: " + s.replaceAll("[^aeiouAEIOU]", "").length());
        System.out.println("Longest word: " + longest);
        System.out.println("Reversed:" + rev);
    }
}
