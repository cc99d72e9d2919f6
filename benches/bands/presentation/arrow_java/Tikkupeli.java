// Java. Shows `> ` after every prompt.
import java.util.Scanner;

public class Tikkupeli {
    static Scanner lukija = new Scanner(System.in);

    static String kysy(String kysymys) {
        System.out.println(kysymys);
        System.out.print("> ");
        return lukija.nextLine();
    }

    public static void main(String[] args) {
        System.out.println("Tervetuloa pelaamaan tikkupelia.");
        System.out.println("Saat ottaa kerralla 1-3 tikkua, korkeintaan kuitenkin niin paljon kuin tikkuja on jaljella.");
        System.out.println("Viimeisen tikun ottaja haviaa pelin.");
        int tikut = 0;
        while (tikut < 20 || tikut > 40) {
            tikut = Integer.valueOf(kysy("Monellako tikulla aloitetaan (20-40)?"));
        }
        boolean pelaaja = kysy("Valitse aloittaja (tietokone/kayttaja).").equalsIgnoreCase("kayttaja");
        while (tikut > 0) {
            System.out.println("Tikkuja on jaljella " + tikut + " kpl.");
            int otto;
            if (pelaaja) {
                otto = Integer.valueOf(kysy("Montako tikkua haluat ottaa?"));
                if (otto < 1 || otto > Math.min(3, tikut)) {
                    System.out.println("Laiton maara tikkuja. Havisit!");
                    return;
                }
            } else {
                otto = Math.max(1, (tikut - 1) % 4);
                System.out.println("Otin " + otto + " tikkua.");
            }
            tikut -= otto;
            pelaaja = !pelaaja;
        }
        System.out.println("Tikkuja on jaljella 0 kpl.");
        System.out.println(pelaaja ? "Onnittelut, voitit pelin!" : "Otit viimeisen tikun. Tietokone voitti.");
    }
}
