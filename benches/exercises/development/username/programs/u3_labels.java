import java.util.Scanner;

class Names {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.print("First name: ");
        String a = in.nextLine().toLowerCase();
        System.out.print("Last name: ");
        String b = in.nextLine().toLowerCase();
        String ini = a.charAt(0) + "." + b.charAt(0) + ".";
        String id = b.substring(0, Math.min(5, b.length())) + a.substring(0, Math.min(2, a.length()));
        System.out.println("Initials: " + ini.toUpperCase());
        System.out.println("Username: " + id);
        System.out.println("E-mail: " + a + "." + b + "@example.org");
    }
}
